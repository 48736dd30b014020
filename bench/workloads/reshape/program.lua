local dropped = {log = true, items = true, title = true}

function main(data)
  local orders, records = data.orders, {}
  for i = 1, #orders do
    local o = orders[i]
    local r = {currency = "EUR", source = "shop"}
    for k, v in pairs(o) do
      if not dropped[k] then r[k] = v end
    end
    r.total, r.lines = o.amount * o.qty, #o.items
    records[i] = r
  end
  local summaries, total = {}, 0
  for i = 1, #records do
    local r = records[i]
    summaries[i] = {id = r.id, total = r.total, currency = r.currency}
    total = total + r.total
  end
  return {total = total, record = records[#records], summary = summaries[#summaries]}
end
