-- Short-lived trees beside a lasting one, and an index of made-up words.
local function grow(depth)
    if depth == 0 then return {} end
    return {grow(depth - 1), grow(depth - 1)}
end

local function count(tree)
    return tree[1] and 1 + count(tree[1]) + count(tree[2]) or 1
end

local lasting = grow(15)
local nodes = 0
for depth = 4, 12, 4 do
    for _ = 1, 1 << (16 - depth) do nodes = nodes + count(grow(depth)) end
end

local index = {}
for line = 1, 100000 do
    local word = string.rep(string.char(97 + line % 26), line % 40) .. line % 5003
    index[word] = index[word] or {}
    table.insert(index[word], line)
end
local words = {}
for word, lines in pairs(index) do words[#words + 1] = word .. ":" .. table.concat(lines, ",") end
print(nodes, count(lasting), #words, #table.concat(words))
