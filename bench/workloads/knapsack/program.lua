function main(data)
  -- best[room + 1] is for room units, which keeps the table in its array part.
  local capacity, orders, best = 50, data.orders, {}
  for i = 1, capacity + 1 do best[i] = 0 end
  for n = 1, math.floor(#orders / 10) do
    local qty, amount = orders[n].qty, orders[n].amount
    for i = capacity + 1, qty + 1, -1 do
      local value = amount + best[i - qty]
      if value > best[i] then best[i] = value end
    end
  end
  return {best = best[capacity + 1], half = best[capacity / 2 + 1]}
end
