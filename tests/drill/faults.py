"""What can go wrong. Each fault mends itself before it returns, as a supervisor would."""

import time

from celery import Celery

from tests.model_server import ModelServer, failure, willing
from tests.production.servers import free_port

TASKS = {"decide": "decision", "answer": "answer", "fold": "folding", "plan": "planning"}


class SlowModel:
    """A deterministic model that takes its time, so that faults find calls in the air."""

    def __init__(self):
        self.port, self.delay = free_port(), 0

    def __enter__(self):
        self.server = ModelServer(self.port).__enter__()
        self.server.respond = self.respond
        return self

    def __exit__(self, *exception):
        self.server.__exit__()

    def respond(self, call):
        time.sleep(self.delay)
        return willing(call)


class Faults:
    def __init__(self, site, postgres, database, model, draws):
        self.site, self.postgres, self.database = site, postgres, database
        self.model, self.draws = model, draws
        self.kinds = {
            "a worker killed": lambda: self._kill("worker"),
            "the coaching worker killed": lambda: self._kill("coaching"),
            "beat killed": lambda: self._kill("beat"),
            "the web server killed": lambda: self._kill("web"),
            "Redis flushed": site.redis.flush,
            "Redis restarted": lambda: self._restart(site.redis),
            "PostgreSQL crashed and restarted": lambda: self._restart(postgres),
            "tasks delivered twice": self._deliver_twice,
            "the model gone": self._take_the_model_away,
            "the model failing": self._fail_every_call,
        }

    def schedule(self, count):
        """Every kind in turn, in an order drawn afresh each time round."""
        rounds = range(-(-count // len(self.kinds)))
        kinds = list(self.kinds)
        return [kind for _ in rounds for kind in self.draws.sample(kinds, len(kinds))][:count]

    def _kill(self, service):
        process = self.draws.choice(self.site.of(service))
        process.kill()
        time.sleep(self.draws.uniform(0, 1))
        process.start()

    def _restart(self, server):
        server.stop()
        time.sleep(self.draws.uniform(0, 2))
        server.start()

    def _deliver_twice(self):
        """The latest jobs, be they waiting, running or done."""
        with Celery(broker=self.site.redis.url, set_as_current=False) as app:
            for task, table in TASKS.items():
                latest = f"SELECT id FROM tournament_{table} ORDER BY id DESC LIMIT 50"
                for (job_id,) in self.postgres.sql(self.database, latest) * 2:
                    app.send_task(task, [job_id], queue="main" if task == "decide" else "coaching")

    def _take_the_model_away(self):
        self.model.__exit__()
        time.sleep(self.draws.uniform(1, 4))
        self.model.__enter__()

    def _fail_every_call(self):
        status = self.draws.choice([401, 429, 500, 503])
        self.model.server.respond = lambda call: failure(status)
        time.sleep(self.draws.uniform(1, 4))
        self.model.server.respond = self.model.respond
