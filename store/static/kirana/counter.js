// The counter page. Messages leave in order, each under its own key, and are sent again until the shop answers.
(() => {
  const POLL_MS = 1500;
  const [form, transcript, unsent, scroll, offline, unread] = ["say", "transcript", "unsent", "scroll", "offline", "unread"]
    .map((id) => document.getElementById(id));
  const box = form.elements.text;
  const queue = [];
  const pause = () => new Promise((done) => setTimeout(done, POLL_MS));
  // crypto.randomUUID needs HTTPS, and a shop's own network may have none.
  const newKey = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

  // Resolves to what shows the answer, or to null if it should be tried again.
  async function ask(options) {
    try {
      const response = await fetch(`${form.action}?have=${transcript.dataset.edition}`, options);
      if (response.redirected) location.reload(); // signed out
      if (response.redirected || response.status >= 500) throw new Error(response.statusText);
      const html = response.status === 200 ? await response.text() : "";
      offline.hidden = true;
      return () => {
        if (!response.ok) unread.hidden = false;
        if (html) show(html);
      };
    } catch {
      offline.hidden = false;
      return null;
    }
  }

  function show(html) {
    const latest = new DOMParser().parseFromString(html, "text/html").getElementById("transcript");
    transcript.dataset.edition = latest.dataset.edition;
    const fresh = [...latest.children].filter((entry) => !document.getElementById(entry.id));
    transcript.append(...fresh);
    if (fresh.length) scroll.scrollTop = 0; // the pane is laid out from its foot
  }

  function send(kind, text, label = text) {
    if (kind === "tap" && queue.some((message) => message.text === text)) return; // a double tap
    const bubble = Object.assign(document.createElement("p"), { className: "k-said k-text", textContent: label });
    unsent.append(bubble);
    unread.hidden = true;
    scroll.scrollTop = 0;
    if (queue.push({ kind, text, key: newKey(), bubble }) === 1) drain();
  }

  async function drain() {
    while (queue.length) {
      const { bubble, ...message } = queue[0];
      const body = new URLSearchParams({ ...message, csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
      const showAnswer = await ask({ method: "POST", body });
      if (showAnswer) {
        bubble.remove();
        showAnswer();
        queue.shift();
      } else await pause();
    }
  }

  async function listen() {
    for (;;) {
      await pause();
      if (document.hidden || queue.length) continue;
      const showAnswer = await ask();
      if (showAnswer && !queue.length) showAnswer();
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (box.value.trim()) send("text", box.value.trim());
    box.value = "";
    box.focus();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const { tap, start, send: command } = button?.dataset ?? {};
    if (tap) send("tap", `${tap} ${button.textContent}`, button.textContent);
    if (command) send("text", command);
    if (start) {
      box.value = start + box.value.replace(/^\/\w+ ?/, "");
      box.focus();
    }
  });
  addEventListener("beforeunload", (event) => queue.length && !offline.hidden && event.preventDefault());
  listen();
})();
