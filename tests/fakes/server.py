"""A loopback HTTP/1.1 server with keep-alive: one that closed each connection would hide a dead event loop."""

import contextlib
import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server:
    drips = 0  # blanks sent slowly ahead of each answer, as a provider does to keep the line open

    def __init__(self):
        fake, self.connections, self.open = self, 0, set()

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def setup(self):
                fake.connections += 1
                fake.open.add(self.request)
                super().setup()

            def finish(self):
                fake.open.discard(self.request)
                super().finish()

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                answer = fake.handle(self.path, self.headers, body)
                if answer is None:
                    self.close_connection = True
                    return
                status, payload = answer
                content = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
                blanks = fake.drips
                with contextlib.suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(blanks + len(content)))
                    self.end_headers()
                    for _ in range(blanks):
                        self.wfile.write(b" ")
                        time.sleep(0.05)
                    self.wfile.write(content)

            do_GET = do_POST

            def log_message(self, *args):
                pass

        class Listener(ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, request, address):
                pass  # a killed client resets its connections

        self.http = Listener(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.http.server_port}"
        threading.Thread(target=self.http.serve_forever, args=(5,), daemon=True).start()

    def handle(self, path, headers, body):
        """Returns (status, payload), or None to hang up."""
        raise NotImplementedError

    def close(self):
        if self.http.socket.fileno() < 0:
            return
        # It looks for a request to stop only between connections, or every few seconds.
        stopping = threading.Thread(target=self.http.shutdown)
        stopping.start()
        while stopping.is_alive():
            socket.create_connection(self.http.server_address).close()
            stopping.join(0.01)
        self.http.server_close()
        # Each line that a client keeps alive holds a thread and a file.
        for line in self.open.copy():
            with contextlib.suppress(OSError):
                line.shutdown(socket.SHUT_RD)
