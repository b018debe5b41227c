t = (0:23)';
Y = [sin(t / 4) sin(t / 4 + 0.3) + 0.1 cos(t / 3) 0.9 * cos(t / 3 - 0.2) t / 20 sqrt(t) / 4]';
labels = {'s1', 's2', 'c1', 'c2', 'l1', 'l2'};
Ys = movmean(Y, 3, 2);
D = pdist(Ys, 'correlation');
Z = linkage(D, 'average');
T = cluster(Z, 'maxclust', 3);
for g = 1:3
    members = labels(T == g);
    proto(g, :) = mean(Ys(T == g, :), 1);
    disp(['Group ' num2str(g) ': ' strjoin(members, ' ')]);
    subplot(3, 1, g); plot(t, Ys(T == g, :)'); hold on; plot(t, proto(g, :), 'k');
    title(sprintf('Group %d', g));
end
fprintf('Largest gap: %.4f\n', max(diff(Z(:, 3))));
