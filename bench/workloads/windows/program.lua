function main(data)
  local orders, amounts, sums, best = data.orders, {}, {}, 0
  for i = 1, #orders do amounts[i] = orders[i].amount end
  for i = 1, #amounts - 6 do
    local sum = 0
    for j = i, i + 6 do sum = sum + amounts[j] end
    sums[i] = sum
    if sum > best then best = sum end
  end
  local running, total = {}, 0
  for i = 1, #amounts do
    total = total + amounts[i]
    running[i] = total
  end
  local half, halfway = math.floor(total / 2), 0
  while running[halfway + 1] < half do halfway = halfway + 1 end
  return {windows = #sums, best = best, halfway = halfway}
end
