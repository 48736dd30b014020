function main(data)
  local orders, rows = data.orders, {}
  for i = 1, #orders do
    local o = orders[i]
    if o.status == "paid" then
      rows[#rows + 1] = {id = o.id, customer = o.customer_id, title = o.title, items = o.items}
    end
  end
  return {rows = #rows, length = #json.encode({orders = rows})}
end
