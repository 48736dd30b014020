local function customers_with(orders, status)
  local ids = {}
  for i = 1, #orders do
    local o = orders[i]
    if o.status == status then ids[o.customer_id] = true end
  end
  return ids
end

local function size(set)
  local n = 0
  for _ in pairs(set) do n = n + 1 end
  return n
end

function main(data)
  local refunded = customers_with(data.orders, "refunded")
  local cancelled = customers_with(data.orders, "cancelled")
  local both, either, only = {}, {}, {}
  for id in pairs(refunded) do
    either[id] = true
    if cancelled[id] then both[id] = true else only[id] = true end
  end
  for id in pairs(cancelled) do either[id] = true end
  return {both = size(both), either = size(either), only_refunded = size(only)}
end
