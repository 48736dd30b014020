function main(data) {
  const ids = data.orders.map(o => o.customer_id), graph = {};
  for (let i = 1; i < ids.length; i++) {
    (graph[ids[i - 1]] ??= []).push(ids[i]);
  }
  const queue = [ids[0]], depths = new Map([[ids[0], 0]]);
  for (const node of queue) {
    const depth = depths.get(node) + 1;
    for (const target of graph[node] ?? []) {
      if (!depths.has(target)) {
        depths.set(target, depth);
        queue.push(target);
      }
    }
  }
  const all = [...depths.values()];
  return {reached: all.length, farthest: Math.max(...all), total: all.reduce((a, b) => a + b, 0)};
}
