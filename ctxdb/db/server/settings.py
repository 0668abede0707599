"""The embedded server's configuration, sized to the machine at each start."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

_MEGABYTE = 1 << 20
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def machine_settings() -> dict[str, str]:
    """The settings for this machine, or for the container that this process is in."""
    import psutil

    memory = psutil.virtual_memory().total
    for limit in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):  # no such limit, or "max"
            memory = min(memory, int(Path(limit).read_text()))
    settings = settings_for(megabytes=memory // _MEGABYTE, cores=os.cpu_count() or 1)
    if sys.platform == "linux":
        # Ends the query of a command that was killed, and so frees its locks.
        settings["client_connection_check_interval"] = "2s"
        if not Path("/dev/shm").is_dir() or shutil.disk_usage("/dev/shm").total < memory / 4:
            # A container's 64 MB of /dev/shm is too little for parallel joins.
            settings["dynamic_shared_memory_type"] = "sysv"
    return settings


def settings_for(*, megabytes: int, cores: int) -> dict[str, str]:
    """Settings for a few large statements at a time. Durability stays at PostgreSQL's defaults."""
    helpers = min(cores - 1, 8)
    return {
        "shared_buffers": f"{min(megabytes // 4, 16384)}MB",
        "effective_cache_size": f"{megabytes * 3 // 4}MB",
        # Each process of a parallel query may take this several times over.
        "work_mem": f"{max(4, min(megabytes // (32 * (helpers + 1)), 1024))}MB",
        "maintenance_work_mem": f"{min(megabytes // 16, 2000)}MB",
        "max_worker_processes": str(8 + helpers),
        "max_parallel_workers_per_gather": str(helpers),
        "max_parallel_maintenance_workers": str(helpers),
        "max_locks_per_transaction": "256",
        "random_page_cost": "1.1",
        # Compiling takes longer than a question does.
        "jit": "off",
        "wal_level": "replica",
        "wal_compression": "lz4",
        "max_wal_size": "4GB",
        # Each checkpoint then deletes the log that it no longer needs.
        "wal_recycle": "off",
        "wal_init_zero": "off",
        "log_checkpoints": "off",
        # Statements can hold the user's text, and would swell the log.
        "log_min_error_statement": "panic",
    }


def as_file(settings: dict[str, str]) -> str:
    lines = [f"{name} = '{value}'\n" for name, value in settings.items()]
    return "# Rewritten at each start. To override a setting, use ALTER SYSTEM.\n" + "".join(lines)
