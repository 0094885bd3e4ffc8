-- The lock on any number of keys, in one atomic step.
--
-- KEYS come in pairs. The first of a pair is the lock: a string that holds its owner's token and
-- expires with the lease. The second is the line of those refused it: a hash from token to
-- "rank deadline". The lowest rank goes next, and a place lapses at its deadline.

local verb, owner, lease_ms, place_ms = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local LONGEST_LINE = 16

local clock = redis.call('TIME')
local now_us = clock[1] * 1000000 + clock[2]

local function stand(line, rank)
  redis.call('HSET', line, owner, string.format('%.0f %.0f', rank, now_us + place_ms * 1000))
  redis.call('PEXPIRE', line, place_ms)
end

-- Who is next, the caller's own rank, and the length of the line.
local function survey(line)
  local places = redis.call('HGETALL', line)
  local next_token, next_rank, own_rank
  for i = 1, #places, 2 do
    local token = places[i]
    local rank, deadline = string.match(places[i + 1], '(%d+) (%d+)')
    rank = tonumber(rank)
    if tonumber(deadline) < now_us then
      redis.call('HDEL', line, token)
    else
      if token == owner then
        own_rank = rank
      end
      if not next_rank or rank < next_rank or (rank == next_rank and token < next_token) then
        next_token, next_rank = token, rank
      end
    end
  end
  return next_token, own_rank, #places / 2
end

local function take(lock, line)
  local holder = redis.call('GET', lock)
  if holder ~= owner then
    local next_token, own_rank, length = survey(line)
    if holder or (next_token and next_token ~= owner) then
      if own_rank or length < LONGEST_LINE then
        stand(line, own_rank or now_us)
      end
      return false
    end
    if own_rank then
      redis.call('HDEL', line, owner)
    end
  end
  redis.call('SET', lock, owner, 'PX', lease_ms)
  return true
end

local function unlock(lock)
  if redis.call('GET', lock) == owner then
    redis.call('DEL', lock)
  end
end

local held = {}
for i = 1, #KEYS, 2 do
  local lock, line = KEYS[i], KEYS[i + 1]
  if verb == 'take' then
    held[#held + 1] = take(lock, line) and '1' or '0'
  elseif verb == 'release' then
    unlock(lock)
    redis.call('HDEL', line, owner)
  else
    -- 'concede' a split vote. At equal rank the token decides, so all nodes now agree who is next.
    unlock(lock)
    stand(line, 0)
  end
end
return table.concat(held)
