-- The posts that wrk sends: about 400 bytes each, every one with an idempotency key of its own.
-- Arguments: a shape, a file with one token on each line, a name for this load, a category, "mixed" for the mix,
-- and "shared" or "new" for posts with a run_id.

local shape, run, category, isMixed, runIds, agent
local tokens = {}
local BODY = ("The job finished and wrote its report. "):rep(5)
local words = {}
posts = 0

local function prose(length)
  local picked = {}
  for index = 1, length do picked[index] = words[math.random(#words)] end
  return table.concat(picked, " ")
end

-- Returns a group, a title and a body.
local function content()
  posts = posts + 1
  if shape == "new-cards" then return run .. "-" .. posts, prose(4), prose(27) end
  local job = shape == "one-card" and 1 or math.random(shape == "many-agents" and 1 or 500)
  return "job-" .. job, "Nightly job " .. job .. " finished", BODY
end

local ERRORS = {
  "fatal: unable to access 'https://%s/shop.git/': The requested URL returned error: 401",
  "curl: (6) Could not resolve host: %s",
  "dial tcp %s:443: connect: connection refused",
  "GET https://%s/v1/items: 429 Too Many Requests",
}

-- A third are questions that no other agent asks, a third quote one of 100 failures, and a third name one obstacle.
-- A group keeps its kind. Returns a group, a title, a body and any further fields.
local function mixedContent()
  local group, title, body = content()
  local number = tonumber(group:match("%d+$"))
  if shape ~= "new-cards" then title = ("Job %d of agent %d"):format(number, agent) end
  if number % 3 == 0 then return group, title .. ": may I go on?", body, "" end
  if number % 3 == 1 then return group, title .. " is stopped", body, ',"blocked_on":"vault.example.com credentials"' end
  local quoted = ERRORS[number % #ERRORS + 1]:format("service-" .. number % 25 .. ".example.com")
  -- The attempt makes each text new, so that the server cannot reuse what it found in the last one.
  return group, title .. " failed", ("%s\\n\\nAttempt %d: %s"):format(body:sub(1, 100), posts, quoted), ""
end

-- A new one starts with a random number, as a UUID does, and so lands anywhere in the index.
local function runIdField()
  if runIds == "shared" then return (',"run_id":"%s"'):format(run) end
  return runIds == "new" and (',"run_id":"%08x-%s-%d"'):format(math.random(2 ^ 30), run, posts) or ""
end

local function post(extra)
  local group, title, body, fields = (isMixed and mixedContent or content)()
  return ('{"type":"job.finished","category":"%s","priority":"normal","group_key":"%s","title":"%s","body":"%s",'
    .. '"source":{"app":"ci","link":"https://ci.example.com/runs/%d"},"tags":["ci","nightly"]%s}')
    :format(category, group, title, body, posts, (fields or "") .. runIdField() .. extra)
end

local function send(path, headers, body)
  return ("POST %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n%sContent-Length: %d\r\n\r\n%s")
    :format(path, headers, #body, body)
end

function init(args)
  shape, run, category, isMixed, runIds = args[1], args[3], args[4], args[5] == "mixed", args[6]
  for token in io.lines(args[2]) do tokens[#tokens + 1] = token end
  math.randomseed(tonumber(run, 36))
  for index = 1, 5000 do
    local letters = {}
    for place = 1, math.random(3, 9) do letters[place] = string.char(math.random(97, 122)) end
    words[index] = table.concat(letters)
  end
end

function request()
  if shape == "ntfy" then
    local _, title, body = content()
    return send("/", "", ('{"topic":"agent%d","title":"%s","message":"%s","click":"https://ci.example.com/runs/%d","tags":["ci","nightly"]}')
      :format(math.random(20), title, body, posts))
  end

  agent = math.random(#tokens)
  local authorization = "Authorization: Bearer " .. tokens[agent] .. "\r\n"
  if shape == "batches" then
    local items = {}
    for index = 1, 100 do items[index] = post((',"idempotency_key":"%s-%d"'):format(run, posts)) end
    return send("/api/v1/ingest/notifications", authorization, '{"items":[' .. table.concat(items, ",") .. "]}")
  end
  if shape == "signals" then
    local items = {}
    for index = 1, 100 do
      items[index] = ('{"channel":"flood","message":"Request %d was slow: %s"}'):format(math.random(1e9), prose(8))
    end
    return send("/api/v1/ingest/signals", authorization, '{"items":[' .. table.concat(items, ",") .. "]}")
  end
  local key = ("Idempotency-Key: %s-%d\r\n"):format(run, posts)
  return send("/api/v1/notifications", authorization .. key, post(shape == "deadlines" and ',"expect_again_in":"25h"' or ""))
end

local thread
function setup(only) thread = only end

function done(summary, latency)
  local errors = summary.errors
  print(('{"requests":%d,"seconds":%f,"sent":%d,"failed":%d,"p50":%f,"p99":%f}'):format(
    summary.requests, summary.duration / 1e6, thread:get("posts"),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
