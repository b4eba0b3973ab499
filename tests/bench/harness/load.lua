-- Sends prepared requests in turn, and counts the replies that hold a hit.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(arguments)
  local file = assert(io.open(arguments[1], "rb"))
  requests = {}
  for text in file:read("*a"):gmatch("%Z+") do
    table.insert(requests, text)
  end
  marker, position, found = arguments[2], 0, 0
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function response(_, _, body)
  if body and body:find(marker, 1, true) then
    found = found + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  local buckets = {}
  for index = 1, #latency do
    buckets[index] = string.format("[%d, %d]", latency(index))
  end
  print(string.format(
    '{"requests": %d, "microseconds": %d, "failed": %d, "found": %d, "histogram": [%s]}',
    summary.requests, summary.duration, failed, threads[1]:get("found"), table.concat(buckets, ", ")
  ))
end
