function main(data)
  local orders, ranked, ids = data.orders, {}, {}
  for i = 1, #orders do ranked[i] = orders[i] end
  table.sort(ranked, function(a, b)
    if a.region ~= b.region then return a.region < b.region end
    if a.date ~= b.date then return a.date < b.date end
    return a.amount > b.amount
  end)
  for i = 1, #ranked do ids[i] = ranked[i].id end
  return {first = {unpack(ids, 1, 5)}, middle = ids[math.floor(#ids / 2) + 1], last = ids[#ids]}
end
