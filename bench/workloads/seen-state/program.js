function main(data) {
  const seen = new Set(), firsts = [];
  let repeats = 0;
  for (const o of data.orders) {
    if (seen.has(o.customer_id)) {
      repeats += o.amount;
    } else {
      seen.add(o.customer_id);
      firsts.push(o.id);
    }
  }
  return {customers: firsts.length, last: firsts[firsts.length - 1], repeats};
}
