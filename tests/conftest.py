import os

# No test may pass on a result that an earlier run left in the cache.
os.environ["THEORY_CHECK_CACHE_MB"] = "0"
