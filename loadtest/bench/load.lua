-- wrk -s load.lua URL -- SEED [BODY]
--
-- GETs the URL, or POSTs BODY to it with each $buyer replaced by a new name and each $upto123 by a
-- number from 1 to 123. A GET carries a new idempotency key too, to cost wrk about as much.
-- There is no `response` hook, which would make wrk parse every answer on the service's cores.

local template
local headers = { ["Content-Type"] = "application/json" }

local function random_hex(words)
  local text = ""
  for _ = 1, words do
    text = text .. bit.tohex(math.random(0, 0x7fffffff))
  end
  return text
end

local function fill(name, most)
  return name == "buyer" and random_hex(2) or math.random(tonumber(most))
end

function init(args)
  math.randomseed(tonumber(args[1]))
  template = args[2]
end

function request()
  headers["Idempotency-Key"] = random_hex(4)
  local body = template and template:gsub("%$(%a+)(%d*)", fill)
  return wrk.format(body and "POST" or "GET", nil, headers, body)
end

function done(summary, latency)
  local errors = summary.errors
  for name, value in pairs({
    answered = summary.requests,
    refused = errors.status,
    broken = errors.connect + errors.read + errors.write,
    microseconds = summary.duration,
    p50 = latency:percentile(50),
    p99 = latency:percentile(99),
  }) do
    print(string.format("%s: %d", name, value))
  end
end
