T = readtable('towns.csv');
A = T{:, 2:5};
A(:, 2) = max(A(:, 2)) - A(:, 2);
N = A ./ sqrt(sum(A .^ 2));
w = [0.4 0.3 0.2 0.1];
Vw = N .* w;
dPlus = sqrt(sum((Vw - max(Vw)) .^ 2, 2));
dMinus = sqrt(sum((Vw - min(Vw)) .^ 2, 2));
score = dMinus ./ (dPlus + dMinus);
q = prctile(score, [33 67]);
grade = 1 + (score > q(1)) + (score > q(2));
T.score = score; T.grade = grade;
T = sortrows(T, 'score', 'descend');
disp(T(1:5, {'town', 'score', 'grade'}))
writetable(T, 'ranked.csv');
barh(T.score(1:10));
