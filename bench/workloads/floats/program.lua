function main(data)
  local orders, prices, total = data.orders, {}, 0
  local n, abs = #orders, math.abs
  for i = 1, n do
    local o = orders[i]
    local p = o.amount / 100 / o.qty
    prices[i], total = p, total + p
  end
  local mean, squares = total / n, 0
  for i = 1, n do
    local d = prices[i] - mean
    squares = squares + d * d
  end
  local variance, outliers = squares / n, 0
  local deviation = math.sqrt(variance)
  for i = 1, n do
    if abs(prices[i] - mean) > 2 * deviation then outliers = outliers + 1 end
  end
  return {mean = mean, variance = variance, outliers = outliers}
end
