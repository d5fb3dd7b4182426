boats = 0
for test in range(1, int(input()) + 1):
    n, capacity = map(int, input().split())
    weights = list(map(int, input().split()))
    mean = sum(weight / n for weight in weights)
    weights.sort()
    light, heavy, boats = 0, n - 1, 0
    while light <= heavy:
        light += weights[light] + weights[heavy] <= capacity
        heavy -= 1
        boats += 1
    print(f"Case #{test}: {boats} {mean:.4f}")
