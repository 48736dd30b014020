function main(data)
  local orders, ids, refunds = data.orders, {}, {}
  for i = 1, #orders do
    local o = orders[i]
    if o.status == "refunded" then
      refunds[#refunds + 1] = o.id
    else
      local list = ids[o.customer_id]
      if not list then
        list = {}
        ids[o.customer_id] = list
      end
      list[#list + 1] = o.id
    end
  end
  local longest = 0
  for _, list in pairs(ids) do
    if #list > longest then longest = #list end
  end
  return {refunds = #refunds, longest = longest, sample = ids[data.customers[1].id]}
end
