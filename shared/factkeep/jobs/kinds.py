"""Every kind of job and the function that does it, which is imported only when such a job runs."""

KINDS = {
    "hydrate": "factkeep.swap.hydrate_job:run",
    "snapshot": "factkeep.swap.snapshot:run_job",
    "build_index": "factkeep.search.index_job:build",
    "extend_index": "factkeep.search.index_job:extend",
    "drop_index": "factkeep.search.index_job:drop",
    "reembed": "factkeep.search.reembed:run",
    "erase_store": "factkeep.stores.erase:run_job",
    "erase_project": "factkeep.projects.erase:run_job",
}
