"""Moving a store's memories in and out as files that HotMem also reads and writes."""
