function main(data)
  local orders, seen, firsts, repeats = data.orders, {}, {}, 0
  for i = 1, #orders do
    local o = orders[i]
    if seen[o.customer_id] then
      repeats = repeats + o.amount
    else
      seen[o.customer_id] = true
      firsts[#firsts + 1] = o.id
    end
  end
  return {customers = #firsts, last = firsts[#firsts], repeats = repeats}
end
