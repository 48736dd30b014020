function main(data)
  local orders, balances = data.orders, {}
  local limit = 4 * orders[1].amount
  for i = 1, #orders do
    local o = orders[i]
    local id = o.customer_id
    local balance = (balances[id] or 0) + o.amount
    if balance <= limit then balances[id] = balance end
  end
  local customers, total = 0, 0
  for _, balance in pairs(balances) do
    customers, total = customers + 1, total + balance
  end
  return {customers = customers, total = total}
end
