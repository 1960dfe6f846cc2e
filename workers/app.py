"""The Celery app, on Redis or on a folder, and the one message that isgen sends."""

import logging
from collections.abc import Callable

from celery import Celery

from isgen.settings import Settings

TASK = "isgen.run_queued"
REDIS_SECONDS = 1.0

logger = logging.getLogger(__name__)


def create_celery(settings: Settings) -> Celery:
    app = Celery("isgen", set_as_current=False, fixups=[])
    # Unlike broker_url, these two do not give way to another project's CELERY_BROKER_URL.
    url = settings.redis_url or "folder://localhost"
    app.conf.update(
        broker_read_url=url,
        broker_write_url=url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        accept_content=["json"],
        task_default_queue="isgen",
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
    )
    if settings.redis_url:
        app.conf.broker_transport_options = {
            "socket_timeout": REDIS_SECONDS,
            "socket_connect_timeout": REDIS_SECONDS,
            "max_retries": 0,
        }
    else:
        app.conf.broker_transport = "isgen.workers.transport:Transport"
        app.conf.broker_transport_options = {"folder": str(settings.home / "queue")}
    return app


def waker(settings: Settings) -> Callable[[], None]:
    """A function that tells a worker to look at the queue. It never raises: idle workers ask again."""
    app = create_celery(settings)

    def wake() -> None:
        try:
            app.send_task(TASK, ignore_result=True)
        except Exception as error:  # Each transport fails in its own ways. The job is safe in all.
            logger.warning("Cannot reach the broker, so jobs wait until it is back: %s", error)

    return wake
