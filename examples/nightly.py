"""A job as a run: it shows in Now while it works, and then waits there until its ask is settled."""

import agent_center_client as ac

with ac.Client().run("nightly") as run:
    run.report(detail="Reconciling the orders")
    run.post("Reconciled 120 orders", group_key="orders")
    run.ask("Which ledger should I use?", group_key="ledger", link="https://example.com/ledgers")
