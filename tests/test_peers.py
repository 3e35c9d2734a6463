"""Agreement with scikit-learn, statsmodels and SciPy, on data sets that they ship."""

import pytest
from support import close, need_module

from linreg_pure import (
    InputError,
    LinearRegression,
    cross_validate,
    plot,
    r2_score,
    train_test_split,
)

np = need_module("numpy")
pd = need_module("pandas")
sm = need_module("statsmodels.api")
special = need_module("scipy.special")
datasets = need_module("sklearn.datasets")
linear_model = need_module("sklearn.linear_model")
selection = need_module("sklearn.model_selection")
ensemble, inspection = need_module("sklearn.ensemble"), need_module("sklearn.inspection")
MultiOutputRegressor = need_module("sklearn.multioutput").MultiOutputRegressor
SequentialFeatureSelector = need_module("sklearn.feature_selection").SequentialFeatureSelector
RANSACRegressor = linear_model.RANSACRegressor


def real_data(name):
    if name == "diabetes":
        return datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    data = getattr(sm.datasets, name).load_pandas()
    return data.exog, data.endog


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ["diabetes", "stackloss", "statecrime", "ccard", "randhie"])
def test_summaries_and_intervals_agree_with_statsmodels(name, weighted, intercept):
    X, y = real_data(name)
    w = np.random.default_rng(0).uniform(0.2, 5, len(y)) if weighted else np.ones(len(y))
    design = sm.add_constant(X) if intercept else X
    theirs = sm.WLS(y, design, w).fit()
    model = LinearRegression(fit_intercept=intercept).fit(X, y, w if weighted else None)
    ours = model.summary(0.9)
    pairs = [
        (ours.estimates, theirs.params),
        (ours.std_errors, theirs.bse),
        (ours.t_values, theirs.tvalues),
        (ours.p_values, theirs.pvalues),
        (ours.conf_int, theirs.conf_int(0.1)),
        ([ours.r_squared, ours.adj_r_squared], [theirs.rsquared, theirs.rsquared_adj]),
        ([ours.f_statistic, ours.f_p_value], [theirs.fvalue, theirs.f_pvalue]),
        # statsmodels does not count σ as a parameter.
        ([ours.aic - 2, ours.bic - np.log(len(y))], [theirs.aic, theirs.bic]),
    ]
    predicted = theirs.get_prediction(design[:20], weights=w[:20])
    for kind in ("confidence", "prediction"):
        expected = predicted.conf_int(obs=kind == "prediction", alpha=0.1)
        pairs.append((model.predict_interval(X[:20], 0.9, kind, w[:20]), expected))
    for found, expected in pairs:  # a small p magnifies the error in its t by t²
        np.testing.assert_allclose(found, expected, rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize("solver", ["normal_equation", "gradient_descent"])
@pytest.mark.parametrize("alpha", [0.01, 1, 1e4])
@pytest.mark.parametrize("name", ["diabetes", "stackloss"])
def test_ridge_agrees_with_scikit_learn(name, alpha, solver):
    X, y = real_data(name)
    w = np.random.default_rng(0).uniform(0.2, 5, len(y))
    theirs = linear_model.Ridge(alpha).fit(X, y, w)
    ours = LinearRegression(solver, ridge=alpha).fit(X, y, w)
    assert [ours.intercept_, *ours.coef_] == close([theirs.intercept_, *theirs.coef_], 1e-9)
    assert ours.score(X, y, w) == close(theirs.score(X, y, w), 1e-12)


@pytest.mark.parametrize("df", [1, 3, 11, 30, 999, 10**5, 10**7, 10**9])
def test_the_t_distribution_agrees_with_scipy(df):
    from linreg_pure.inference.distributions import t_tails

    for t in [0.01, 0.7, 1, 1.2, 2, 5, 12, 30, 1e3, 1e15]:
        expected = 2 * special.stdtr(df, -t)
        assert t_tails(t, df) == pytest.approx(expected, rel=1e-10, abs=1e-300)


@pytest.mark.parametrize("n", [2, 7, 256, 1000])
@pytest.mark.parametrize("sizes", [{}, {"test_size": 0.33}, {"test_size": 1}, {"train_size": 0.7}])
def test_the_split_picks_scikit_learns_rows(n, sizes):
    for seed in [0, 42, 2**32 - 1]:
        expected = selection.train_test_split(list(range(n)), random_state=seed, **sizes)
        assert train_test_split(list(range(n)), random_state=seed, **sizes) == expected


def test_arrays_and_frames_in_every_guise():
    X, y = real_data("diabetes")
    X, y = X.astype("float32"), y.astype("int16")
    expected = LinearRegression().fit(X.to_numpy().tolist(), y.tolist())
    shuffled_labels = X.set_index(-1 - np.arange(len(X)))
    for form in [X, shuffled_labels, X.to_numpy(), list(X.to_numpy()), dict(X.items())]:
        for target in [y, y.to_frame(), y.to_numpy(), y.to_numpy()[:, None], list(y.to_numpy())]:
            model = LinearRegression().fit(form, target)
            assert model.coef_ == expected.coef_ and type(model.intercept_) is float
        assert model.predict(form) == expected.predict(X.to_numpy().tolist())
    rows = [list(row) for row in X.to_numpy()]  # float32 cells, which would round a sum
    assert expected.predict(rows) == expected.predict(X) == model.predict(X[X.columns[::-1]])
    assert r2_score(y, np.array(model.predict(X))) == model.score(X, y)
    train, _ = train_test_split(shuffled_labels, random_state=1)
    assert train.equals(selection.train_test_split(shuffled_labels, random_state=1)[0])
    assert "target" in str(plot.fit(LinearRegression().fit(X.bmi, y), X.bmi, y))


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA, pd.NaT])
def test_pandas_gaps_are_named(gap):
    with pytest.raises(InputError, match="column 'a', row 1"):
        LinearRegression().fit(pd.DataFrame({"a": [1, gap, 3]}), [1, 2, 3])


def test_it_works_inside_scikit_learn():
    from sklearn.base import clone, is_regressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    X, y = real_data("diabetes")
    assert is_regressor(LinearRegression())
    assert not hasattr(clone(LinearRegression(ridge=2).fit(X, y)), "coef_")
    ours = make_pipeline(StandardScaler(), LinearRegression())
    theirs = make_pipeline(StandardScaler(), linear_model.Ridge(0))
    for scoring in [None, "neg_mean_squared_error"]:
        a, b = (selection.cross_val_score(m, X, y, scoring=scoring) for m in (ours, theirs))
        assert list(a) == close(list(b), 1e-10)
    grid = np.logspace(-1, 3, 5)
    search = selection.GridSearchCV(ours, {"linearregression__ridge": grid}, n_jobs=2).fit(X, y)
    expected = selection.GridSearchCV(theirs, {"ridge__alpha": grid}).fit(X, y)
    assert search.predict(X) == close(list(expected.predict(X)), 1e-10)
    assert "LinearRegression" in search._repr_html_()


SEED = {"random_state": 0}


@pytest.mark.parametrize(
    "tool",
    [
        lambda m, X, y: ensemble.VotingRegressor([("m", m)]).fit(X, y).predict(X),
        lambda m, X, y: ensemble.AdaBoostRegressor(m, **SEED).fit(X, y).predict(X),
        lambda m, X, y: MultiOutputRegressor(m).fit(X, np.c_[y, -y]).predict(X),
        lambda m, X, y: SequentialFeatureSelector(m).fit(X, y).transform(X),
        lambda m, X, y: selection.cross_val_predict(m, X, y),
        lambda m, X, y: selection.learning_curve(m, X, y)[2],
        lambda m, X, y: inspection.permutation_importance(m.fit(X, y), X, y, **SEED).importances,
        lambda m, X, y: inspection.partial_dependence(m.fit(X, y), X, [0]).average,
        lambda m, X, y: RANSACRegressor(m, min_samples=50, **SEED).fit(X, y).predict(X),
    ],
)
def test_the_tools_that_the_manual_lists_give_scikit_learns_answers(tool):
    X, y = map(np.array, real_data("diabetes"))
    models = LinearRegression(), linear_model.LinearRegression()
    ours, theirs = (tool(model, X[:, :4], y) for model in models)
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)


FORMULAS = [
    ("grunfeld", "invest ~ value * firm + capital + year"),
    ("anes96", "selfLR ~ C(PID) * age + C(educ) + logpopul"),
    ("fair", "affairs ~ C(occupation) + C(religious) * yrs_married + I(age ** 2)"),
    ("modechoice", "invt ~ 0 + C(mode) + invc:C(mode)"),
]


@pytest.mark.parametrize("name, formula", FORMULAS)
def test_formulas_agree_with_statsmodels(name, formula):
    frame = getattr(sm.datasets, name).load_pandas().data
    theirs, model = (
        sm.formula.ols(formula, frame).fit(),
        LinearRegression(formula=formula).fit(frame),
    )
    ours = model.summary()
    names = [name.replace("intercept", "Intercept") for name in ours.names]
    assert sorted(names) == sorted(theirs.params.index)
    np.testing.assert_allclose(ours.estimates, theirs.params[names], rtol=1e-7)
    np.testing.assert_allclose(ours.std_errors, theirs.bse[names], rtol=1e-7)
    np.testing.assert_allclose(model.predict(frame), theirs.predict(frame), rtol=1e-7)
    assert [ours.r_squared, ours.df_model] == close([theirs.rsquared, theirs.df_model], 1e-10)


def test_a_frames_own_types_reach_a_formula():
    frame = pd.DataFrame({"y": [1, 3, 6, 2, 9.5], "d": pd.date_range("2024-02-28", periods=5)})
    frame["g"] = pd.Categorical([3, 1, 3, 1, 1], categories=[3, 2, 1])
    s = LinearRegression(formula="y ~ g + d").fit(frame).summary()
    assert s.names[1:] == ["g[T.1]", "d"] and "per day" in str(s)


def test_a_formula_works_inside_scikit_learn():
    frame = sm.datasets.grunfeld.load_pandas().data
    folds, y = selection.KFold(4, shuffle=True, random_state=0), frame.invest
    grid = {"formula": ["~ value", "~ value + firm"]}
    search = selection.GridSearchCV(LinearRegression(), grid, cv=folds).fit(frame, y)
    dummies = pd.get_dummies(frame[["value", "firm"]], drop_first=True)
    expected = selection.cross_val_score(linear_model.Ridge(0), dummies, y, cv=folds).mean()
    assert search.cv_results_["mean_test_score"][1] == close(expected, 1e-9)


@pytest.mark.parametrize("cov_type", ["HC0", "HC1", "HC2", "HC3", "cluster", "HAC"])
@pytest.mark.parametrize("name", ["engel", "diabetes", "randhie"])
def test_robust_errors_agree_with_statsmodels(name, cov_type):
    X, y = real_data(name)
    groups = np.arange(len(y)) % 40 if cov_type == "cluster" else None
    lags = 5 if cov_type == "HAC" else None
    keywords = {"cluster": {"groups": groups}, "HAC": {"maxlags": lags}}.get(cov_type)
    theirs = sm.OLS(y, sm.add_constant(X)).fit(cov_type=cov_type, cov_kwds=keywords, use_t=True)
    model = LinearRegression(cov_type=cov_type, max_lags=lags).fit(X, y, groups=groups)
    ours, band = model.summary(), theirs.get_prediction(sm.add_constant(X)[:9]).se_mean
    reach = (ours.conf_int[0][1] - ours.estimates[0]) / ours.std_errors[0]
    for found, expected in [
        (ours.std_errors, theirs.bse),
        (ours.p_values, theirs.pvalues),
        (ours.conf_int, theirs.conf_int()),
        ([ours.f_statistic, ours.f_p_value], [theirs.fvalue, theirs.f_pvalue]),
        (np.diff(model.predict_interval(X[:9], kind="confidence")).ravel(), 2 * reach * band),
    ]:
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-300)


@pytest.mark.parametrize("name", ["engel", "stackloss", "statecrime"])
def test_diagnostics_agree_with_statsmodels(name):
    X, y = real_data(name)
    theirs, d = sm.OLS(y, sm.add_constant(X)).fit(), LinearRegression().fit(X, y).diagnose(X, y)
    influence = theirs.get_influence()
    for found, expected in [
        (d.fitted, theirs.fittedvalues),
        (d.residuals, theirs.resid),
        (d.leverage, influence.hat_matrix_diag),
        (d.studentized, influence.resid_studentized_external),
        (d.cooks_distance, influence.cooks_distance[0]),
        (d.durbin_watson, sm.stats.durbin_watson(theirs.resid)),
        (d.breusch_pagan, sm.stats.het_breuschpagan(theirs.resid, theirs.model.exog)[:2]),
        (d.jarque_bera, sm.stats.jarque_bera(theirs.resid)[:2]),
        (d.loo_rmse, np.sqrt(influence.ess_press / len(y))),
    ]:
        np.testing.assert_allclose(found, expected, rtol=1e-8)


@pytest.mark.parametrize("kind", [1, 2])
def test_anova_agrees_with_statsmodels(kind):
    frame = sm.datasets.anes96.load_pandas().data
    formula = "selfLR ~ C(PID) + C(vote) + C(educ)" + " + age + C(PID):age" * (kind == 2)
    theirs = sm.stats.anova_lm(sm.formula.ols(formula, frame).fit(), typ=kind)
    ours = LinearRegression(formula=formula).fit(frame).anova(kind)
    expected = theirs.loc[ours.names, ["df", "sum_sq", "F", "PR(>F)"]].T
    np.testing.assert_allclose([ours.df, ours.sum_sq, ours.f_values, ours.p_values], expected, 1e-8)


@pytest.mark.parametrize("shuffling", [{}, {"shuffle": True, "random_state": 3}])
def test_cross_validation_agrees_with_scikit_learn(shuffling):
    (X, y), folds = real_data("diabetes"), selection.KFold(5, **shuffling)
    expected = selection.cross_val_score(linear_model.Ridge(2), X, y, cv=folds)
    ours = cross_validate(LinearRegression(ridge=2), X, y, **shuffling)
    np.testing.assert_allclose(ours.r_squared, expected, rtol=1e-9)
