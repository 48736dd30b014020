function main(data)
  local orders, start, best, best_start = data.orders, 1, 1, 1
  for i = 2, #orders do
    if orders[i].amount <= orders[i - 1].amount then start = i end
    local length = i - start + 1
    if length > best then best, best_start = length, start end
  end
  return {length = best, from = orders[best_start].id}
end
