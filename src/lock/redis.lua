-- The lock on any number of keys, in one atomic step.
--
-- KEYS[2] onwards are the locks: strings that hold their owner's token and expire with the lease.
-- KEYS[1] is a hash from a lock's name to its waiters, those refused it: a table from token to
-- {rank, deadline}. The lowest rank goes next, and a place lapses at its deadline.

local verb, owner, lease_ms, place_ms = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local WAITERS = KEYS[1]
-- Calls cost more than keys do, so keys go in bulk, as far as Lua's stack allows.
local BULK = 1000

local clock = redis.call('TIME')
local now_us = clock[1] * 1000000 + clock[2]
local deadline = now_us + place_ms * 1000

local function live_places(packed)
  local waiters = packed and cmsgpack.unpack(packed) or {}
  for token, place in pairs(waiters) do
    if place[2] < now_us then
      waiters[token] = nil
    end
  end
  return waiters
end

local function first_of(waiters)
  local first, lowest
  for token, place in pairs(waiters) do
    if not first or place[1] < lowest or (place[1] == lowest and token < first) then
      first, lowest = token, place[1]
    end
  end
  return first
end

-- A digit for each lock: 0 refused, 1 held, 2 held while others wait.
local granted = {}

local function take(lock, holder, waiters)
  if (holder or first_of(waiters) or owner) == owner then
    redis.call('SET', lock, owner, 'PX', lease_ms)
    waiters[owner] = nil
    granted[#granted + 1] = next(waiters) and '2' or '1'
  else
    waiters[owner] = {waiters[owner] and waiters[owner][1] or now_us, deadline}
    granted[#granted + 1] = '0'
  end
end

local function serve(locks)
  local holders = redis.call('MGET', unpack(locks))
  local packed = redis.call('HMGET', WAITERS, unpack(locks))
  local freed, changed, emptied = {}, {}, {}
  for i, lock in ipairs(locks) do
    local waiters = live_places(packed[i])
    if verb == 'take' then
      take(lock, holders[i], waiters)
    else
      if holders[i] == owner then
        freed[#freed + 1] = lock
      end
      -- Those who concede a split vote share rank 0, so the token decides, alike on every node.
      waiters[owner] = verb == 'concede' and {0, deadline} or nil
    end
    if next(waiters) then
      changed[#changed + 1] = lock
      changed[#changed + 1] = cmsgpack.pack(waiters)
    elseif packed[i] then
      emptied[#emptied + 1] = lock
    end
  end
  if #freed > 0 then
    redis.call('DEL', unpack(freed))
  end
  if #emptied > 0 then
    redis.call('HDEL', WAITERS, unpack(emptied))
  end
  if #changed > 0 then
    redis.call('HSET', WAITERS, unpack(changed))
    redis.call('PEXPIRE', WAITERS, place_ms)
  end
end

for first = 2, #KEYS, BULK do
  serve({unpack(KEYS, first, math.min(first + BULK - 1, #KEYS))})
end
return table.concat(granted)
