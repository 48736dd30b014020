function epochDay(text) {
  return Date.parse(text) / 86400000;
}

function main(data) {
  const today = epochDay("2025-12-31"), buckets = {};
  let oldest = 0;
  for (const o of data.orders) {
    if (o.status === "paid") continue;
    const age = today - epochDay(o.date);
    const bucket = age <= 30 ? "current" : age <= 90 ? "late" : "overdue";
    buckets[bucket] = (buckets[bucket] ?? 0) + 1;
    if (age > oldest) oldest = age;
  }
  return {oldest, buckets};
}
