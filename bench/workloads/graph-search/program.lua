function main(data)
  local orders, graph = data.orders, {}
  local start = orders[1].customer_id
  local from = start
  for i = 2, #orders do
    local to, targets = orders[i].customer_id, graph[from]
    if not targets then
      targets = {}
      graph[from] = targets
    end
    targets[#targets + 1] = to
    from = to
  end
  local queue, head, depths = {start}, 1, {[start] = 0}
  while head <= #queue do
    local node = queue[head]
    head = head + 1
    local depth, targets = depths[node] + 1, graph[node] or {}
    for i = 1, #targets do
      local target = targets[i]
      if not depths[target] then
        depths[target] = depth
        queue[#queue + 1] = target
      end
    end
  end
  local farthest, total = 0, 0
  for _, depth in pairs(depths) do
    total = total + depth
    if depth > farthest then farthest = depth end
  end
  return {reached = #queue, farthest = farthest, total = total}
end
