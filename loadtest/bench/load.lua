-- wrk -s load.lua URL -- SEED [BODY [MODE [FILE]]]
--
-- GETs the URL, or POSTs BODY to it with each $buyer and $key replaced by a new one, and each
-- $upto123 by a number from 1 to 123. A GET carries a new idempotency key too, to cost wrk about as
-- much. Only the first two modes set a `response` hook, which makes wrk parse every answer on the service's cores.
--
--   batches    sends no key in a header, and tallies the answers in which no order failed
--   pairs      confirms each hold that it gets, and tallies the confirms
--   amends     amends the holds that FILE lists, in turn, to the SKU `other` and in the next pass to `hot`
--   exchanges  does the same to confirmed orders
--   polls      gets the status of the entries that FILE lists, in turn
--   passes     sends the passes that FILE lists, in turn

local random, tohex = math.random, bit.tohex
local headers = { ["Content-Type"] = "application/json" }
-- BODY is cut up once: `makers` has a function for each index of `pieces` that is a placeholder.
local pieces, makers = {}, {}
local ids, mode, thread, sent = {}, nil, nil, 0
local passes
local changes = { amends = "/amend", exchanges = "/exchange" }
tally = 0

local function word()
  return tohex(random(0, 0x7fffffff))
end

local fresh = {
  buyer = function() return word() .. word() end,
  key = function() return word() .. word() .. word() .. word() end,
}

local hooks = {
  batches = function(_, _, body)
    tally = tally + (body:find('"failed":0', 1, true) and 1 or 0)
  end,
  pairs = function(status, _, body)
    if status == 201 then
      ids[#ids + 1] = body:match('"id":"([^"]+)"')
    elseif status == 200 then
      tally = tally + 1
    end
  end,
}

function setup(only_thread)
  thread = only_thread
end

function init(args)
  math.randomseed(tonumber(args[1]))
  for text, name, most in (args[2] and args[2] .. "$" or ""):gmatch("([^$]*)%$(%a*)(%d*)") do
    pieces[#pieces + 1] = text
    if name ~= "" then
      local upto = tonumber(most)
      pieces[#pieces + 1] = ""
      makers[#pieces] = fresh[name] or function() return random(upto) end
    end
  end
  mode = args[3]
  response = hooks[mode]
  if mode == "passes" then
    passes = assert(io.open(args[4]))
  elseif args[4] then
    for id in io.lines(args[4]) do
      ids[#ids + 1] = id
    end
  end
end

local function amendment()
  local id, sku = ids[sent % #ids + 1], sent % (2 * #ids) < #ids and "other" or "hot"
  sent = sent + 1
  headers["Idempotency-Key"] = fresh.key()
  return wrk.format("POST", "/orders/" .. id .. changes[mode], headers, '{"items":[{"sku":"' .. sku .. '"}]}')
end

-- Read as they are needed: kept in a table, so many strings would slow each of Lua's collections.
local function next_pass()
  return passes:read() or passes:seek("set") and passes:read()
end

function request()
  if changes[mode] then
    return amendment()
  elseif mode == "polls" then
    sent = sent + 1
    headers["Idempotency-Key"] = fresh.key()
    return wrk.format("GET", "/entries/" .. ids[sent % #ids + 1] .. "/status", headers)
  elseif ids[1] then
    headers["Idempotency-Key"] = nil
    return wrk.format("POST", "/orders/" .. table.remove(ids) .. "/confirm", headers, "{}")
  end
  headers["Authorization"] = passes and "Bearer " .. next_pass()
  headers["Idempotency-Key"] = mode ~= "batches" and fresh.key() or nil
  for index = 2, #pieces, 2 do
    pieces[index] = makers[index]()
  end
  local body = pieces[1] and table.concat(pieces)
  return wrk.format(body and "POST" or "GET", nil, headers, body)
end

function done(summary, latency)
  local errors = summary.errors
  for name, value in pairs({
    answered = summary.requests,
    refused = errors.status,
    broken = errors.connect + errors.read + errors.write,
    tally = thread:get("tally"),
    microseconds = summary.duration,
    p50 = latency:percentile(50),
    p99 = latency:percentile(99),
    slowest = latency.max,
  }) do
    print(string.format("%s: %d", name, value))
  end
end
