function main(data) {
  const limit = 4 * data.orders[0].amount, balances = new Map();
  for (const o of data.orders) {
    const balance = (balances.get(o.customer_id) ?? 0) + o.amount;
    if (balance <= limit) balances.set(o.customer_id, balance);
  }
  let total = 0;
  for (const balance of balances.values()) total += balance;
  return {customers: balances.size, total};
}
