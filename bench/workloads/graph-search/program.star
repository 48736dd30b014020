def main(data):
    ids = [o["customer_id"] for o in data["orders"]]
    graph = {}
    for source, target in zip(ids, ids[1:]):
        graph.setdefault(source, []).append(target)
    queue, head, depths = [ids[0]], 0, {ids[0]: 0}
    while head < len(queue):
        node = queue[head]
        head += 1
        depth = depths[node] + 1
        for target in graph.get(node, ()):
            if target not in depths:
                depths[target] = depth
                queue.append(target)
    total = 0
    for depth in depths.values():
        total += depth
    return {"reached": len(depths), "farthest": max(depths.values()), "total": total}
