std = "lua51"
files["src"] = { read_globals = { "redis", "cmsgpack", "KEYS", "ARGV" } }
-- wrk calls a script's hooks by name, and reads its threads' results from their globals.
files["loadtest"] = { std = "luajit", globals = { "wrk", "response" }, allow_defined_top = true, ignore = { "131" } }
