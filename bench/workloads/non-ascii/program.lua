local byte = string.byte

-- Lua 5.1 has no utf8 library, so step over each character by its first byte.
local function preview(text)
  local at, size, cut = 1, #text, 0
  for n = 1, 24 do
    if n == 24 then cut = at - 1 end
    local b = byte(text, at)
    at = at + (b < 0x80 and 1 or b < 0xE0 and 2 or b < 0xF0 and 3 or 4)
    if at > size then return text end
  end
  return text:sub(1, cut) .. "…"
end

function main(data)
  local reviews, previews, mentions, cut = data.reviews, {}, 0, 0
  for i = 1, #reviews do
    local p = preview(reviews[i])
    previews[i] = p
    if p:sub(-3) == "…" then cut = cut + 1 end
    if reviews[i]:lower():find("größe", 1, true) then mentions = mentions + 1 end
  end
  return {mentions = mentions, cut = cut, sample = {unpack(previews, 1, 5)}}
end
