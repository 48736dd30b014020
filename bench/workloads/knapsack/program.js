function main(data) {
  const capacity = 50, best = new Array(capacity + 1).fill(0);
  for (const {qty, amount} of data.orders.slice(0, Math.floor(data.orders.length / 10))) {
    for (let room = capacity; room >= qty; room--) {
      const value = amount + best[room - qty];
      if (value > best[room]) best[room] = value;
    }
  }
  return {best: best[capacity], half: best[capacity / 2]};
}
