function main(data)
  local orders, totals = data.orders, {}
  for i = 1, #orders do
    local o = orders[i]
    local cell = o.region .. "|" .. o.status .. "|" .. o.date:sub(1, 7)
    totals[cell] = (totals[cell] or 0) + o.amount
  end
  local cells, best, largest = 0, nil, 0
  for cell, total in pairs(totals) do
    cells = cells + 1
    if total > largest then best, largest = cell, total end
  end
  return {cells = cells, best = {best:match("(.-)|(.-)|(.*)")}, total = largest}
end
