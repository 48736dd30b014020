function customersWith(orders, status) {
  return new Set(orders.filter(o => o.status === status).map(o => o.customer_id));
}

function main(data) {
  const refunded = customersWith(data.orders, "refunded");
  const cancelled = customersWith(data.orders, "cancelled");
  return {
    both: new Set([...refunded].filter(id => cancelled.has(id))).size,
    either: new Set([...refunded, ...cancelled]).size,
    only_refunded: new Set([...refunded].filter(id => !cancelled.has(id))).size,
  };
}
