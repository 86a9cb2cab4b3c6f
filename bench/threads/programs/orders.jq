# Makes up orders, sends them through text, and sums them by customer.
[range(12000) | {id: ., customer: "customer \(. * 7919 % 997)",
                 lines: [range(. % 4 + 1) | {item: "item \(.)", price: (. * 3 + 1)}]}]
| tojson | fromjson
| group_by(.customer)
| map({key: .[0].customer, value: ([.[].lines[].price] | add)})
| from_entries
