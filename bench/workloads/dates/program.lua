local floor = math.floor

-- A sandbox has no os.time, so count the days of the civil calendar.
local function epoch_day(text)
  local y, m, d = tonumber(text:sub(1, 4)), tonumber(text:sub(6, 7)), tonumber(text:sub(9, 10))
  if m <= 2 then y, m = y - 1, m + 12 end
  return 365 * y + floor(y / 4) - floor(y / 100) + floor(y / 400) + floor((153 * m - 457) / 5) + d - 719469
end

function main(data)
  local orders, today, buckets, oldest = data.orders, epoch_day("2025-12-31"), {}, 0
  for i = 1, #orders do
    local o = orders[i]
    if o.status ~= "paid" then
      local age = today - epoch_day(o.date)
      local bucket = age <= 30 and "current" or age <= 90 and "late" or "overdue"
      buckets[bucket] = (buckets[bucket] or 0) + 1
      if age > oldest then oldest = age end
    end
  end
  return {oldest = oldest, buckets = buckets}
end
