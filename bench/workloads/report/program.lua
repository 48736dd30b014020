function main(data)
  local orders, lines, format = data.orders, {}, string.format
  for i = 1, #orders do
    local o = orders[i]
    lines[i] = format("#%d %s (%s) %-9s %d x %.2f", o.id, o.customer_id, o.region, o.status, o.qty, o.amount / 100)
  end
  local text = "Orders: " .. #lines .. "\n" .. table.concat(lines, "\n")
  return {length = #text, start = text:sub(1, 200)}
end
