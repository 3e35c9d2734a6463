"""Linear regression from scratch, in one file with no imports: read it, or paste it.

    theta = fit([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])     # [1.0, 2.0, 3.0]
    predict([[2, 2]], theta)                                        # [11.0]

X is m rows of p features, y holds the m targets, and theta the p + 1 coefficients, intercept first.
h is the predictions. A matrix is a list of rows, and A' is the transpose of A. If every number is a
Fraction, only rmse rounds.

This is the core of linreg_pure, joined from its modules by docs/join_linreg.py.
"""


# ---- Matrices ----


def pairs(a, b):
    """Pair off the entries of two lists, which must be of one length."""
    if len(a) != len(b):
        raise ValueError("the lengths must be equal, but are " + str([len(a), len(b)]))
    return zip(a, b)


def dot(a, b):
    """Return a[0]*b[0] + a[1]*b[1] + ..."""
    return sum(x * y for x, y in pairs(a, b))


def transpose(A):
    """Return A', whose rows are the columns of A."""
    if len(set(map(len, A))) > 1:
        raise ValueError("the lengths of the rows must be equal")
    return [list(column) for column in zip(*A)]


def multiply_vector(A, x):
    """Return Ax, whose entry i is row i of A dotted with x."""
    return [dot(row, x) for row in A]


def multiply(A, B):
    """Return AB, whose entry (i, j) is row i of A dotted with column j of B.

    >>> multiply([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    columns = transpose(B)
    return [[dot(row, column) for column in columns] for row in A]


def identity(n):
    """Return I, the n by n matrix with ones on its diagonal and zeros elsewhere."""
    return [[1 if i == j else 0 for j in range(n)] for i in range(n)]


def eliminate(rows, r, c):
    """Turn column c into a 1 in row r and a 0 in every other row, in place.

    Row r is divided by rows[r][c], the "pivot". Every other row then loses a multiple of row r.
    """
    pivot_row = rows[r]
    pivot = pivot_row[c]
    columns = [k for k, entry in enumerate(pivot_row) if entry]  # a zero changes nothing
    for k in columns:
        pivot_row[k] = pivot_row[k] / pivot
    for i, row in enumerate(rows):
        factor = row[c]
        if factor and i != r:
            for k in columns:
                row[k] = row[k] - factor * pivot_row[k]


def largest_pivot(rows, c):
    """Return the row, from c down, with the largest entry in column c. This is partial pivoting.

    Dividing by a smaller entry would magnify the rounding in its row.
    """
    best = max(range(c, len(rows)), key=lambda i: abs(rows[i][c]))
    if rows[best][c] == 0:
        raise ValueError("the matrix is singular: its columns are dependent")
    return best


def gauss_jordan(A, choose_pivot):
    """Reduce [A | I] to [I | B] by operations on its rows, and return B. Then BA = I."""
    n = len(A)
    rows = [list(row) + unit_row for row, unit_row in zip(A, identity(n))]
    for c in range(n):
        r = choose_pivot(rows, c)
        rows[c], rows[r] = rows[r], rows[c]
        eliminate(rows, c, c)
    return [row[n:] for row in rows]


def is_lost(small, large):
    """Say whether `small` is mere rounding beside `large`. Among Fractions, only 0 is."""
    margin = 16  # for a few roundings on the way
    return not margin * large + small > margin * large


def inverse(A, roundings=1):
    """Return the inverse of A, whose entries may each have been rounded so many times.

    >>> inverse([[2, 1], [4, 3]])
    [[1.5, -0.5], [-2.0, 1.0]]
    """
    if len(transpose(A)) != len(A):
        raise ValueError("only a square matrix has an inverse")
    B = gauss_jordan(A, largest_pivot)
    # Rounding can turn a pivot of 0 into 1e-16, which makes B huge and meaningless. The products
    # that add up to each 1 on the diagonal of BA are then so large that the 1 is lost among them.
    for row, column in zip(B, transpose(A)):
        size = sum(abs(b * a) for b, a in zip(row, column))
        if is_lost(1, roundings * size):
            raise ValueError("the matrix is singular: its columns are dependent, but for rounding")
    return B


# ---- A line, and how well it fits ----


def mean(values):
    """Return sum(values) / m."""
    return sum(values) / len(values)


def subtract(a, b):
    """Return a - b, entry by entry."""
    return [x - y for x, y in pairs(a, b)]


def deviations(values):
    """Return each value less the mean."""
    centre = mean(values)
    return [value - centre for value in values]


def as_rows(X):
    """Return X as rows. A flat list is one feature."""
    is_flat = len(X) > 0 and not isinstance(X[0], (list, tuple))
    return [[x] for x in X] if is_flat else X


def predict(X, theta):
    """Return h = theta[0] + theta[1]*x1 + ... + theta[p]*xp for each row."""
    slopes = theta[1:]
    return [theta[0] + dot(row, slopes) for row in as_rows(X)]


def cost(X, y, theta):
    """Return J = sum((h - y)^2) / 2m. The best theta is the one with the least J."""
    errors = subtract(predict(X, theta), y)
    return dot(errors, errors) / (2 * len(y))


def rmse(y, h):
    """Return the root mean squared error, sqrt(sum((h - y)^2) / m)."""
    errors = subtract(h, y)
    return (dot(errors, errors) / len(y)) ** 0.5


def r2_score(y, h):
    """Return R^2 = 1 - sum((h - y)^2) / sum((y - mean(y))^2), the share of y that h explains."""
    errors = subtract(h, y)
    if min(y) == max(y):
        raise ValueError("y is constant, so there is nothing to explain")
    dy = deviations(y)
    return 1 - dot(errors, errors) / dot(dy, dy)


# ---- Three ways to find the best line ----


def closed_form(x, y):
    """Return the intercept and the slope for one feature.

    >>> closed_form([0, 1, 2], [1, 4, 7])
    (1.0, 3.0)
    """
    if min(x) == max(x):
        raise ValueError("x is constant, so there is no slope")
    dx = deviations(x)
    dy = deviations(y)
    slope = dot(dx, dy) / dot(dx, dx)
    intercept = mean(y) - slope * mean(x)
    return intercept, slope


def with_ones(X):
    """Return the design matrix D: X with a column of ones in front, so that h = D theta."""
    rows = as_rows(X)
    if len(rows) > 1 and [1] * len(rows) in transpose(rows):
        raise ValueError("X has a column of ones; leave it out, since we add it ourselves")
    one = rows[0][0] * 0 + 1  # of the same kind as X, so that Fractions stay exact
    return [[one] + list(row) for row in rows]


def normal_equation(X, y, invert=inverse):
    """Return theta = inverse(D'D) D'y, at which the gradient of J is zero.

    >>> normal_equation([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 6])
    [1.0, 2.0, 3.0]
    """
    D = with_ones(X)
    Dt = transpose(D)
    return multiply_vector(invert(multiply(Dt, D)), multiply_vector(Dt, y))


def gradient(X, y, theta):
    """Return the derivative of J by each coefficient, D'(h - y) / m."""
    errors = subtract(predict(X, theta), y)
    by_slopes = [dot(column, errors) / len(y) for column in transpose(as_rows(X))]
    return [mean(errors)] + by_slopes  # the intercept's column is all ones


def gradient_descent(X, y, learning_rate, steps):
    """Walk downhill from theta = 0. Return the last theta, and the cost before each step.

    >>> gradient_descent([-1, 1], [2, 6], learning_rate=0.5, steps=3)
    ([3.5, 1.75], [10.0, 2.5, 0.625])
    """
    theta = [0] * len(with_ones(X)[0])
    history = []
    for _ in range(steps):
        history.append(cost(X, y, theta))
        slope = gradient(X, y, theta)
        theta = [t - learning_rate * g for t, g in zip(theta, slope)]
    return theta, history


# ---- For real work ----


def rescale(column):
    """Return z = (x - centre) / scale, which lies between -1 and 1, with its centre and scale."""
    if not all(x * 0 == 0 for x in column):
        raise ValueError("X and y must hold only finite numbers")
    centre = sorted(column)[len(column) // 2]  # the median: unlike the mean, it is never rounded
    scale = max(abs(x - centre) for x in column) or 1
    return [(x - centre) / scale for x in column], centre, scale


def fit(X, y):
    """Return the best theta, by the normal equation on centred and scaled columns.

    Without that step, a column that is far from zero, such as a year, loses digits in D'D.

    >>> fit([2020, 2021, 2022], [3, 5, 7])
    [-4037.0, 2.0]
    """
    columns = transpose(as_rows(X))
    if len(y) <= len(columns) or not columns:
        raise ValueError("a fit needs a feature, and more rows than features")
    z_columns, centres, scales = zip(*map(rescale, columns))
    if any(is_lost(scale, abs(centre)) for centre, scale in zip(centres, scales)):
        raise ValueError("a column is constant, but for rounding")
    Z = transpose(z_columns)
    v, y_centre, y_scale = rescale(y)
    def invert(A):
        return inverse(A, roundings=len(y))  # since each entry of D'D adds up m products
    theta = normal_equation(Z, v, invert)
    # Fitting the errors would give all zeros, but for rounding. Taking that away regains digits.
    errors = subtract(predict(Z, theta), v)
    theta = subtract(theta, normal_equation(Z, errors, invert))
    slopes = [t * y_scale / scale for t, scale in zip(theta[1:], scales)]
    intercept = y_centre + theta[0] * y_scale - dot(slopes, centres)
    return [intercept] + slopes
