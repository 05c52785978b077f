"""Two instances, an agent and crashes, in any order, against a model of one message's state."""

import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from apm_tui.core.errors import Refusal
from apm_tui.core.model import Message, Route, Snapshot
from apm_tui.mediator.mediator import Mediator
from apm_tui.system.settings import Settings
from tests.support.works import Given

ID = "decision/1"
INSTANCES = st.sampled_from([0, 1])


class Forge(Given):
    def word(self, verdict, message, words):
        return message.route._replace(text=f"{verdict} {message.revision}")

    def post(self, message, route):
        self.posted.append(route.text)
        return "the thread"


class Decisions(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.adapter = Forge(Path(self.folder.name), Settings())
        self.adapter.posted = []
        self.instances = [Mediator(self.adapter), Mediator(self.adapter)]
        self.revision, self.archives, self.acts = 0, (), []
        self.rewrite()

    def teardown(self):
        for instance in self.instances:
            instance.close()
        self.folder.cleanup()

    def publish(self):
        message = Message(ID, "decision", None, "pm", Route("pm", "", "forge"), f"r{self.revision}")
        self.adapter.snapshot = Snapshot("given", messages=(message,), archives=self.archives)
        self.state, self.may_have_arrived = "pending", False

    @rule()
    def rewrite(self):
        self.revision += 1
        self.publish()

    @rule()
    def archive(self):
        self.archives += (f"session-{len(self.archives)}",)
        self.publish()

    @rule(who=INSTANCES)
    def restart(self, who):
        with closing(self.instances[who]):
            self.instances[who] = Mediator(self.adapter)

    @rule(who=INSTANCES, verdict=st.sampled_from(["approve", "bounce"]), crash=st.booleans())
    def send(self, who, verdict, crash):
        state, posted = {"approve": "approved", "bounce": "bounced"}[verdict], len(self.adapter.posted)
        if self.state == state and self.may_have_arrived:
            with pytest.raises(Refusal, match="sent"):
                self.propose(who, verdict)
            return
        decider, proposal = self.instances[who].decider, self.propose(who, verdict)
        decisions = decider.commit(proposal)
        if not crash:
            self.instances[who].dispatcher.deliver(proposal, decisions, copy=False)
        assert self.adapter.posted[posted:] == [f"{verdict} r{self.revision}"] * (not crash)
        self.acts.append(verdict)
        self.state, self.may_have_arrived = state, True

    @precondition(lambda self: self.state == "pending")
    @rule(who=INSTANCES)
    def race(self, who):
        late = self.propose(who, "approve")
        self.send(1 - who, "bounce", crash=False)
        with pytest.raises(Refusal, match="while you were deciding"):
            self.instances[who].decider.commit(late)

    @precondition(lambda self: self.state != "pending")
    @rule(who=INSTANCES)
    def requeue(self, who):
        self.instances[who].decider.requeue(self.instances[who].load(), ID)
        self.acts.append("requeue")
        self.state, self.may_have_arrived = "pending", False

    def propose(self, who, verdict):
        instance = self.instances[who]
        return instance.decider.propose(instance.load(), [ID], verdict, words="No", send=True)

    @invariant()
    def both_agree_with_the_model(self):
        for instance in self.instances:
            board = instance.load()
            assert (board.item(ID).state, board.problems) == (self.state, ())
            assert [one.act for one in instance.workspace.decisions.page()][::-1] == self.acts


TestDecisions = Decisions.TestCase
TestDecisions.settings = settings(max_examples=20, stateful_step_count=15)
