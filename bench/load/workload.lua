-- The posts that wrk sends: about 400 bytes each, every one with an idempotency key of its own.
-- Arguments: a shape, a file with one token on each line, and a name for this run.

local shape, run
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

local function post(extra)
  local group, title, body = content()
  return ('{"type":"job.finished","category":"activity","priority":"normal","group_key":"%s","title":"%s","body":"%s",'
    .. '"source":{"app":"ci","link":"https://ci.example.com/runs/%d"},"tags":["ci","nightly"]%s}')
    :format(group, title, body, posts, extra)
end

local function send(path, headers, body)
  return ("POST %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n%sContent-Length: %d\r\n\r\n%s")
    :format(path, headers, #body, body)
end

function init(args)
  shape, run = args[1], args[3]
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

  local authorization = "Authorization: Bearer " .. tokens[math.random(#tokens)] .. "\r\n"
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
