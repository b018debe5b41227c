% A table, cleaned and summed up.
name = {'Ann'; 'Bo'; 'Cy'; 'Di'; 'Ed'; 'Flo'; 'Gus'};
maths = [71; 85; NaN; 58; 92; 66; 77];
art = [64; 90; 73; 81; 55; 69; 88];
t = table(name, maths, art);
t = t(~isnan(t.maths), :);
t.total = 0.6 * t.maths + 0.4 * t.art;
t = sortrows(t, 'total', 'descend');
top = t.name(1:3);
fprintf('Best: %s\n', strjoin(top', ', '));
spread = std(t.total);
passed = t.total >= 70;
fprintf('%d passed, spread %.2f\n', sum(passed), spread);
t
writetable(t, 'grades.csv');
