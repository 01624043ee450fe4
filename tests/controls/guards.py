"""Each guard: its text in the source, what stands there without it, and the test that must then fail."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guard:
    file: str
    text: str
    without: str
    test: str
    on_postgres: bool = False


SWEEP = "tests/simulation/test_simulation.py::test_no_fault_at_any_commit_loses_or_doubles_anything"
FINDINGS = "tests/simulation/test_findings.py::test_"
FENCE = "tests/controls/test_fences.py::test_a_worker_that_has_lost_its_lease_commits_nothing_more"
OWN = "tests/controls/test_guards.py::test_"
ONE_EFFECT = "tests/chat/test_one_effect.py::test_"
LATE = "tests/chat/test_late_answers.py::test_"
SELLING = "tests/books/test_selling.py::test_"
UNSTORED = "tests/chat/test_taking_in.py::test_an_update_that_cannot_be_stored_is_not_acknowledged"
RACE = f"{SELLING}25_buyers_racing_for_10_packets_get_exactly_10"

CALLS, TURNS, LOOP, DELIVERY = (f"agentbot/{name}.py" for name in ("calls", "turns", "loop", "delivery"))
ANSWER, BILL = "agentbot/tools/answer.py", "agentbot/tools/bill.py"


def condition(file, text, test):
    """An `if` that is never true."""
    return Guard(file, f"if {text}:", "if False:", test)


def fence(file, lease, before, case):
    """Still one transaction, but it does not look at the lease."""
    plain = "with __import__('django.db').db.transaction.atomic():"
    return Guard(file, f"with {lease}.writing():{before}", f"{plain}{before}", f"{FENCE}[{case}]")


def fenced_save(file, lease, row, fields, case):
    return Guard(file, f"{lease}.save({row}, {fields})", f"{row}.save(update_fields=[{fields}])", f"{FENCE}[{case}]")


GUARDS = {
    # Taking a message in
    "unique-update-key": Guard(
        "agentbot/models/inbox.py",
        "key = models.CharField(max_length=64, unique=True)",
        "key = models.CharField(max_length=64)",
        f"{ONE_EFFECT}a_redelivered_update_is_one_turn",
    ),
    "store-before-acknowledging": Guard(
        "agentbot/telegram/poller.py",
        "    take_in(updates)\n",
        "    if updates:\n"
        "        asked['offset'] = updates[-1]['update_id'] + 1\n"
        "        client.call(lambda bot: bot.do_api_request('getUpdates', asked))\n"
        "    take_in(updates)\n",
        UNSTORED,
    ),
    "store-before-answering-the-webhook": Guard(
        "agentbot/telegram/webhook.py",
        "HttpResponse(status=503)",
        "HttpResponse()",
        UNSTORED,
    ),
    "oldest-message-first": Guard(
        "agentbot/inbox.py",
        'done_at=None).order_by("pk")',
        'done_at=None).order_by("-pk")',
        f"{LATE}a_backlog_is_entered_for_the_time_it_was_sent",
    ),
    # One worker for a chat
    "lease-claim": Guard(
        "agentbot/leases.py",
        ".filter(Q(until=None) | Q(until__lt=now))",
        "",
        f"{OWN}a_lease_cannot_be_taken_until_it_lapses",
    ),
    "lease-token": Guard(
        "agentbot/leases.py", 'Held(which | {"token": token}, now)', "Held(which, now)", f"{FENCE}[words]"
    ),
    "fence-in-one-statement": Guard("agentbot/leases.py", ", provided=ours", "", f"{FENCE}[words]"),
    "fence-waits-for-a-takeover": Guard(
        "store/services/rows.py",
        '" FOR SHARE"',
        '""',
        f"{OWN}a_write_that_races_a_takeover_is_refused",
        on_postgres=True,
    ),
    "old-lease-renewed-by-a-write": Guard(
        "agentbot/leases.py", "is_fresh and ", "", f"{OWN}a_worker_that_wakes_late_renews_its_lease_as_it_writes"
    ),
    "fence-attempt": fenced_save(TURNS, "lease", "update", '"member", "attempts"', "words"),
    "fence-model-answer": fence(LOOP, "turn.lease", "", "words"),
    "fence-call": fence(CALLS, "turn.lease", "\n        if run is not None:", "words"),
    "fence-skipped-call": fence(CALLS, "turn.lease", "\n            call.save()", "words"),
    "fence-cards": fence(TURNS, "lease", "\n        _mark_posted(calls)", "words"),
    "fence-door": Guard(
        TURNS, "with lease.writing():\n            return", "if True:\n            return", f"{FENCE}[invite]"
    ),
    "fence-setting-aside": fenced_save(TURNS, "lease", "update", '"text"', "poison"),
    "fence-companion": fenced_save(
        "agentbot/companions.py", "lease", "following", '"part_of", "member", "done_at"', "forward"
    ),
    "fence-transcript": fenced_save("agentbot/routing.py", "turn.lease", "part", '"text"', "voice"),
    "fence-upload": Guard("agentbot/uploads.py", "        lease.renew()\n", "", f"{FENCE}[file]"),
    "fence-before-sending": Guard(
        DELIVERY,
        "lease.save(reply, *COUNTS)",
        "reply.save(update_fields=COUNTS)",
        "tests/chat/test_sending.py::test_a_reply_is_not_sent_by_a_worker_that_has_lost_its_lease",
    ),
    "fence-after-sending": Guard(
        DELIVERY,
        'lease.save(reply, "html", *PROGRESS)',
        'reply.save(update_fields=["html", *PROGRESS])',
        f"{FENCE}[reply]",
    ),
    "fence-rendering": fenced_save(DELIVERY, "lease", "reply", '"renderings"', "document"),
    # One effect
    "answer-saved-before-its-calls": Guard(
        LOOP, "Step.objects.create(", "Step(", f"{SWEEP}[two_calls_and_a_second_step]"
    ),
    "call-not-run-again": Guard(
        CALLS, "ran := turn.record.call_at(step, position)", "ran := None", f"{SWEEP}[two_calls_and_a_second_step]"
    ),
    "unique-call-key": Guard(
        "agentbot/models/inbox.py",
        'models.UniqueConstraint(fields=["update", "step", "position"], name="one_effect_a_call")',
        "",
        f"{OWN}the_database_refuses_a_second_effect_for_one_call",
    ),
    "effect-and-result-in-one-commit": Guard(
        CALLS,
        "else call.status\n        call.save()",
        "else call.status\n    with turn.lease.writing():\n        call.save()",
        f"{SWEEP}[command]",
    ),
    "cards-and-done-in-one-commit": Guard(
        TURNS,
        "        chats = outbox.post(update, cards)",
        "    with lease.writing():\n        chats = outbox.post(update, cards)",
        f"{SWEEP}[command]",
    ),
    "echo": Guard(CALLS, "raise Echo", "pass", f"{ONE_EFFECT}a_model_that_repeats_its_call_posts_once"),
    "poison-message-limit": Guard(
        TURNS,
        "if update.attempts <= MAX_ATTEMPTS:",
        "if True:",
        f"{ONE_EFFECT}a_message_that_keeps_killing_its_worker_is_set_aside",
    ),
    # Questions and buttons
    "question-answered-once": condition(ANSWER, "question.answered_at", f"{OWN}an_approval_tapped_twice_counts_once"),
    "question-expires": condition(
        ANSWER,
        "question.asked_at <= timezone.now() - QUESTION_LIFE and not question.answered_by",
        "tests/chat/test_approvals.py::test_only_the_very_next_typed_message_can_answer",
    ),
    "only-an-owner-approves": Guard(
        ANSWER,
        "member.is_owner if asked.owners_only",
        "True if asked.owners_only",
        f"{OWN}someone_who_is_no_longer_an_owner_cannot_approve",
    ),
    "question-must-have-been-seen": Guard(
        "agentbot/questions.py",
        ", asked_at__lte=update.received_at",
        "",
        f"{LATE}a_backlog_settles_no_question_that_nobody_saw",
    ),
    "button-bound-to-its-member": Guard(
        "agentbot/outbox.py",
        "pk=reply_id, member=member",
        "pk=reply_id",
        f"{OWN}a_button_works_only_for_the_member_it_was_sent_to",
    ),
    "button-bound-to-its-total": Guard(
        BILL, "if seen is not None and", "if False and", f"{OWN}an_old_card_does_not_finish_a_bill_that_has_changed"
    ),
    "late-answer-finishes-no-changed-bill": Guard(
        BILL,
        "meant.touched_at > ctx.answering.asked_at",
        "False",
        f"{LATE}a_late_answer_does_not_finish_a_bill_that_has_changed",
    ),
    "waiting-words-go-out-of-date": condition(
        ANSWER,
        "_is_out_of_date(name, arguments, moved_on=moved_on)",
        f"{FINDINGS}a_waiting_done_finishes_only_the_bill_that_it_meant",
    ),
    # The books
    "bill-finished-once": Guard(
        "billing/services/sales.py",
        "done := Invoice.objects.filter(bill=bill).first()",
        "done := None",
        f"{SELLING}racing_to_finish_one_bill_gives_one_invoice",
    ),
    "undone-once": condition("billing/services/undo.py", "voucher.is_reversed", f"{OWN}an_entry_is_undone_once"),
    "shop-lock-on-sqlite": Guard("kirana/settings.py", '"IMMEDIATE"', '"DEFERRED"', RACE),
    "shop-lock-on-postgres": Guard("store/books.py", ".select_for_update(no_key=True)", "", RACE, on_postgres=True),
    "stock-never-negative": Guard(
        "store/models/products.py",
        'models.CheckConstraint(condition=Q(stock_milli__gte=0), name="stock_never_negative"),',
        "",
        f"{SELLING}the_database_itself_refuses_negative_stock",
    ),
    "batch-never-negative": Guard(
        "store/models/stock.py",
        'models.CheckConstraint(condition=Q(quantity_milli__gte=0), name="batch_never_negative"),',
        "",
        f"{OWN}the_database_refuses_a_negative_batch",
    ),
    "number-taken-in-the-transaction": Guard(
        "store/books.py",
        "series.last += 1",
        "series.last = next_number.taken = getattr(next_number, 'taken', 0) + 1",  # as a sequence would
        f"{OWN}a_sale_that_fails_after_taking_its_number_leaves_no_gap",
    ),
    "commit-synced-to-disk": Guard(
        "kirana/settings.py",
        "synchronous=FULL",
        "synchronous=NORMAL",
        f"{ONE_EFFECT}sqlite_syncs_each_commit_to_the_disk",
    ),
    # Sending
    "resend-limit": Guard(
        DELIVERY,
        "reply.unclear_sends >= MAX_UNCLEAR_SENDS",
        "False",
        f"{ONE_EFFECT}a_reply_repeats_at_most_once_and_keeps_its_place",
    ),
    "cut-send-limit": condition(
        DELIVERY,
        "reply.cut_sends >= MAX_CUT_SENDS",
        "tests/chat/test_sending.py::test_a_send_whose_outcome_can_never_be_saved_is_not_repeated_for_ever",
    ),
    "poison-document-limit": condition(
        DELIVERY,
        "reply.renderings >= MAX_RENDERINGS",
        "tests/chat/test_sending.py::test_a_document_that_keeps_killing_its_worker_is_set_aside",
    ),
    "schedule-sent-once": Guard(
        "agentbot/appointments.py",
        "next_due=schedule.next_due, ",
        "",
        "tests/chat/test_schedules.py::test_two_beats_that_both_find_it_due_send_it_once",
    ),
}
