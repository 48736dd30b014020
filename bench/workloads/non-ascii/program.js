function preview(text) {
  return text.length > 24 ? text.slice(0, 23) + "…" : text;
}

function main(data) {
  const previews = data.reviews.map(preview);
  return {
    mentions: data.reviews.filter(r => r.toLowerCase().includes("größe")).length,
    cut: previews.filter(p => p.endsWith("…")).length,
    sample: previews.slice(0, 5),
  };
}
