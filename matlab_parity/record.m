function record(folder, pattern)
%RECORD Write this MATLAB's answers to the points that matclust has not confirmed.
%   RECORD writes one JSON file a case into the folder 'recorded', and RECORD(FOLDER) into FOLDER.
%   RECORD(FOLDER, PATTERN) keeps to the cases whose names match a regular expression.
%   It needs the Statistics and Machine Learning Toolbox, and reads no file. To replay the cases:
%
%       python -m matlab_parity recorded
%
%   It also runs under GNU Octave. Each case names the program that wrote it, and only MATLAB's
%   count.

if nargin < 1
    folder = 'recorded';
end
if exist('OCTAVE_VERSION', 'builtin')
    program = 'Octave';
    evalc('pkg load statistics');
else
    program = 'MATLAB';
end
if isempty(which('linkage'))
    error('matclust:NoToolbox', 'This needs the Statistics and Machine Learning Toolbox.');
end
[~, ~] = mkdir(folder);
stream = rng;
warnings = warning('off', 'all');
restore = onCleanup(@() put_back(stream, warnings)); %#ok<NASGU>

source = object({'program', json(program), 'release', json(version), ...
    'platform', json(computer), 'grade', json('printed'), ...
    'evidence', json('Written by matlab_parity/record.m.')});
cases = [tie_cases, last_bit_cases, cut_cases, order_cases, stream_cases, kmeans_cases, ...
    gap_cases, edge_cases, sampling_cases, mixture_cases, fuzzy_cases, kmedoids_cases, ...
    graph_cases, projection_cases];
if nargin > 1
    cases = cases(~cellfun(@isempty, regexp({cases.id}, pattern, 'once')));
end
written = 0;
for c = cases
    try
        expect = answers(c);
    catch failure
        fprintf('Skipped %s: %s\n', c.id, strtok(failure.message, char(10)));
        continue
    end
    write_case(fullfile(folder, [c.id '.json']), c, source, expect);
    written = written + 1;
end
fprintf('%s %s wrote %d of %d cases to %s.\n', program, version, written, numel(cases), folder);
end

function put_back(stream, warnings)
rng(stream);
warning(warnings);
end

%% The cases

function cases = tie_cases
tables = {'equidistant-7', eye(7); 'line-9', (1:9)'; 'magic-12', magic(12); ...
    'lattice-25', [kron((1:5)', ones(5, 1)), repmat((1:5)', 5, 1)]; ...
    'copies-24', repmat(scatter_of(8, 2), 3, 1)};
for n = [5 8 13 30 50 100 150 400 600 1500]
    tables(end + 1, :) = {sprintf('ratings-%d', n), ratings(n, 2 + (n > 8) + (n > 30))}; %#ok<AGROW>
end
for n = [50 150 600]
    % Whole trees of these sizes tell the length of the queue of tied pairs.
    tables(end + 1, :) = {sprintf('binary-%d', n), round(scatter_of(n, 8))}; %#ok<AGROW>
end
cases = [];
for method = all_methods
    for row = 1:size(tables, 1)
        id = ['linkage-ties-' method{1} '-' tables{row, 1}];
        X = {'X', tables{row, 2}};
        cases = [cases, new_case(id, 'The tie rule, from distances.', X, ...
            {step({'Y'}, 'pdist', '$X'), step({'Z'}, 'linkage', '$Y', method{1})}, {'Z'})]; %#ok<AGROW>
        if any(strcmp(method{1}, {'centroid', 'median', 'ward'}))
            cases = [cases, new_case([id '-rows'], 'The tie rule, from rows, by default.', X, ...
                {step({'Z'}, 'linkage', '$X', method{1})}, {'Z'})]; %#ok<AGROW>
            for saving = {'on', 'off'}
                call = step({'Z'}, 'linkage', '$X', method{1}, 'euclidean', 'savememory', saving{1});
                cases = [cases, new_case([id '-savememory-' saving{1}], ...
                    'The tie rule, with savememory given.', X, {call}, {'Z'})]; %#ok<AGROW>
            end
        end
    end
end
end

function cases = last_bit_cases
X = scatter_of(30, 9);
cases = new_case('pdist-last-bits', 'The order of the sum in a Euclidean distance.', {'X', X}, ...
    {step({'Y'}, 'pdist', '$X')}, {'Y'}, 0);
for method = all_methods
    cases = [cases, new_case(['linkage-last-bits-' method{1}], ...
        'The order of operations in the update.', {'Y', pdist(X)}, ...
        {step({'Z'}, 'linkage', '$Y', method{1})}, {'Z'}, 0)]; %#ok<AGROW>
end
end

function cases = cut_cases
% Each tree is an input, so these cases do not depend on the tie rule.
trees = {'small', linkage(pdist(scatter_of(12, 2)), 'average'); ...
    'large', linkage(pdist(scatter_of(80, 3)), 'complete'); ...
    'tied', linkage(pdist(ratings(20, 2)), 'single'); ...
    'falling', [1 2 2; 3 7 1.8; 4 5 3; 6 9 2.7; 8 10 2.5]};
cases = [];
for row = 1:size(trees, 1)
    Z = trees{row, 2};
    heights = unique(Z(Z(:, 3) > 0, 3))';
    between = ([0, heights(1:end - 1)] + heights) / 2;
    cuts = {'maxclust', 'MaxClust''s clusters and numbers.', {'maxclust', 1:size(Z, 1) + 1}; ...
        'maxclust-inconsistent', 'MaxClust by inconsistency.', ...
        {'maxclust', 2:5, 'criterion', 'inconsistent'}; ...
        'cutoff-distance', 'Cutoff''s numbering.', {'cutoff', between, 'criterion', 'distance'}; ...
        'cutoff-equal', 'A height equal to Cutoff.', {'cutoff', heights, 'criterion', 'distance'}; ...
        'cutoff-inconsistent', 'Cutoff''s numbering.', {'cutoff', [0.5 0.8 1.05 1.14]}; ...
        'cutoff-depth', 'Cutoff''s numbering.', {'cutoff', [0.8 1.2 1.6], 'depth', 3}};
    for cut = cuts'
        cases = [cases, new_case(['cluster-' cut{1} '-' trees{row, 1}], cut{2}, {'Z', Z}, ...
            {step({'T'}, 'cluster', '$Z', cut{3}{:})}, {'T'})]; %#ok<AGROW>
    end
end
end

function cases = order_cases
cases = [];
for data = {'small', scatter_of(9, 2); 'large', scatter_of(40, 3); 'tied', ratings(14, 2)}'
    Y = pdist(data{2});
    for criteria = {'adjacent', 'group'}
        cases = [cases, new_case(['optimalleaforder-' criteria{1} '-' data{1}], ...
            'The order, its direction and its ties.', {'Y', Y, 'Z', linkage(Y, 'average')}, ...
            {step({'order'}, 'optimalleaforder', '$Z', '$Y', 'Criteria', criteria{1})}, ...
            {'order'})]; %#ok<AGROW>
    end
end
end

function cases = stream_cases
cases = [];
for sizes = [5 1; 10 10; 20 3; 100 60; 1000 5; 1000000 12]'
    cases = [cases, new_case(sprintf('randperm-%d-choose-%d', sizes), ...
        'The draws of randperm(n,k), and how many it takes.', {}, ...
        {step({'p'}, 'randperm', sizes(1), sizes(2)), next_draw}, {'p', 'next'})]; %#ok<AGROW>
end
end

function cases = kmeans_cases
X = scatter_of(120, 4);
gaps = X;
gaps([3 140 300]) = NaN;
runs = {'sample', X, {5, 'Start', 'sample'}; ...
    'uniform', X, {5, 'Start', 'uniform'}; ...
    'cluster', X, {3, 'Start', 'cluster'}; ...
    'cityblock', X, {4, 'Distance', 'cityblock'}; ...
    'cosine', X, {4, 'Distance', 'cosine'}; ...
    'correlation', X, {4, 'Distance', 'correlation'}; ...
    'hamming', double(scatter_of(60, 9) > 0.5), {3, 'Distance', 'hamming'}; ...
    'nan-rows', gaps, {3}; ...
    'online', X, {6, 'OnlinePhase', 'on'}; ...
    'equal-totals', [0; 1; 10; 11; 20; 21], {3, 'Replicates', 8}; ...
    'equally-near', [0; 2; 3; 5; 10], {2, 'Start', [-2; 7]}; ...
    'equally-near-later', [0; 4; 5; 7; 12], {2, 'Start', [-1; 7]}; ...
    'tied-ratings', ratings(60, 2), {4}; ...
    'empty-singleton', [0; 1; 10; 11; 12; 20], {3, 'Start', [0; 17; 100]}; ...
    'empty-drop', [0; 1; 10; 11; 12; 20], {3, 'Start', [0; 17; 100], 'EmptyAction', 'drop'}; ...
    'one-iteration', X, {3, 'Start', X(1:3, :), 'MaxIter', 1}};
cases = [];
for run = runs'
    cases = [cases, new_case(['kmeans-' run{1}], 'All outputs, and the draws taken.', ...
        {'X', run{2}}, {step({'idx', 'C', 'sumd', 'D'}, 'kmeans', '$X', run{3}{:}), next_draw}, ...
        {'idx', 'C', 'sumd', 'D', 'next'})]; %#ok<AGROW>
end
for shown = {'final', {'Replicates', 3}; 'iter', {'OnlinePhase', 'on'}}'
    call = step({'idx'}, 'kmeans', '$X', 4, 'Display', shown{1}, shown{2}{:});
    cases = [cases, new_case(['kmeans-display-' shown{1}], 'The counts that Display prints.', ...
        {'X', X}, {call}, {['display.' shown{1}]}, 1e-5)]; %#ok<AGROW>
end
end

function cases = gap_cases
call = step({'eva'}, 'evalclusters', '$X', 'linkage', 'gap', 'KList', 1:4, 'B', 5);
cases = new_case('evalclusters-gap-divisor', 'The divisor in the gap''s standard error.', ...
    {'X', scatter_of(40, 2)}, {call}, {'eva.LogW', 'eva.ExpectedLogW', 'eva.StdLogW', 'eva.SE'});
end

function cases = edge_cases
edges = {'pdist-jaccard-zero-rows', [0 0 0; 0 0 0; 1 0 2], {'pdist', '$X', 'jaccard'}; ...
    'pdist-infinite', [0 1; Inf 2; -Inf 2; Inf 5], {'pdist', '$X'}; ...
    'pdist-chebychev-nan', [0 1; NaN 2; 4 4], {'pdist', '$X', 'chebychev'}; ...
    'linkage-nan-rows', [0; NaN; 1; 5; NaN], {'linkage', '$X', 'average'}; ...
    'linkage-infinite', [1 Inf Inf Inf Inf 2], {'linkage', '$X', 'complete'}; ...
    'silhouette-singleton', [0; 1; 3; 9], {'silhouette', '$X', [1; 1; 1; 2]}; ...
    'silhouette-nan-label', [0; 1; 3; 8; 9], {'silhouette', '$X', [1; 1; NaN; 2; 2]}; ...
    'normalize-constant', [1 5; 2 5; 4 5], {'normalize', '$X'}; ...
    'normalize-range-constant', [1 5; 2 5; 4 5], {'normalize', '$X', 'range'}};
cases = [];
for edge = edges'
    cases = [cases, new_case(edge{1}, 'An edge that no stored output shows.', {'X', edge{2}}, ...
        {step({'result'}, edge{3}{:})}, {'result'})]; %#ok<AGROW>
end
end

function cases = projection_cases
X = scatter_of(12, 4);
holed = X;
holed([2 17]) = NaN;
D = pdist(X, 'cityblock');
calls = {'pca-two-standardised-columns', zscore(X(:, 1:2)), {}, 2; ...
    'pca-uncentred', X, {'Centered', false}, 3; ...
    'pca-wide', X', {'Economy', false}, 1; ...
    'pca-pairwise', holed, {'Rows', 'pairwise'}, 3; ...
    'pca-weights', X, {'Weights', 1:12, 'VariableWeights', 'variance'}, 4; ...
    'cmdscale-signs', D, {3}, 2; ...
    'cmdscale-similarities', corrcoef(X) .^ 2, {}, 1; ...
    'mdscale-stress', D, {2}, 3; ...
    'mdscale-sammon', D, {2, 'Criterion', 'sammon'}, 2; ...
    'corr-spearman-series', X, {'Type', 'Spearman'}, 2; ...
    'corr-spearman-ties', ratings(30, 3), {'Type', 'Spearman', 'Tail', 'right'}, 2; ...
    'corr-kendall-exact', X, {'Type', 'Kendall', 'Tail', 'left'}, 2; ...
    'corr-kendall-ties', ratings(30, 3), {'Type', 'Kendall'}, 2; ...
    'corrcoef-bounds', holed, {'Rows', 'pairwise', 'Alpha', 0.1}, 4; ...
    'grpstats-single-rows', holed, {[1 2 2 2 2 3 3 3 3 3 3 3]'}, 3; ...
    'grpstats-prediction', X(:, 1), {mod(1:12, 2)', 'predci'}, 1};
cases = [];
for call = calls'
    out = {'a', 'b', 'c', 'd'};
    out = out(1:call{4});
    cases = [cases, new_case(call{1}, 'A form that no stored output shows.', {'X', call{2}}, ...
        {step(out, strtok(call{1}, '-'), '$X', call{3}{:})}, out)]; %#ok<AGROW>
end
end

function cases = sampling_cases
calls = {'mvnrnd-diagonal', {[1 2], [4 9], 3}; ...
    'mvnrnd-singular', {[0 0 0], [1 1 0; 1 1 0; 0 0 2], 3}; ...
    'unifrnd-reversed', {[0 5], [2 3]}; ...
    'randsample-few', {200, 30}; 'randsample-many', {10, 6}; ...
    'randsample-replacing', {10, 6, true}; 'randsample-weighted', {4, 9, true, [1 0 2 3]}; ...
    'datasample-replacing', {1:9, 5}; 'datasample-distinct', {1:9, 5, 'Replace', false}; ...
    'datasample-weighted-distinct', {1:9, 5, 'Replace', false, 'Weights', 1:9}};
cases = [];
for call = calls'
    cases = [cases, new_case(call{1}, 'The values, and the draws taken.', {}, ...
        {step({'y'}, strtok(call{1}, '-'), call{2}{:}), next_draw}, {'y', 'next'})]; %#ok<AGROW>
end
for form = {'rand', 'seed'; 'rand', 'state'; 'rand', 'twister'; 'randn', 'seed'}'
    for seed = [0 42 1234567]
        cases = [cases, new_case(sprintf('%s-old-%s-%d', form{:}, seed), 'An old seeding form.', ...
            {}, {step({}, form{:}, seed), step({'y'}, form{1}, 1, 40)}, {'y'}, 1e-14)]; %#ok<AGROW>
    end
end
end

function cases = mixture_cases
X = groups_of(150, 3);
runs = {'diagonal', {'CovarianceType', 'diagonal'}; 'shared', {'SharedCovariance', true}; ...
    'regularized', {'RegularizationValue', 0.01}; 'replicates', {'Replicates', 3}; ...
    'randsample', {'Start', 'randSample'}; 'labels', {'Start', mod(1:150, 3)' + 1}};
cases = [];
for run = runs'
    steps = {step({'gm'}, 'fitgmdist', '$X', 3, run{2}{:}), next_draw, ...
        step({'idx', 'nlogL', 'P'}, 'cluster', '$gm', '$X'), step({'Y', 'from'}, 'random', '$gm', 9)};
    cases = [cases, new_case(['fitgmdist-' run{1}], 'The fit, its methods, and the draws taken.', ...
        {'X', X}, steps, {'gm.mu', 'gm.NumIterations', 'gm.AIC', 'gm.BIC', 'next', 'idx', ...
        'nlogL', 'P', 'from', 'Y'}, 1e-6)]; %#ok<AGROW>
end
call = step({'eva'}, 'evalclusters', '$X', 'gmdistribution', 'CalinskiHarabasz', 'KList', 1:5);
cases = [cases, new_case('evalclusters-gmdistribution', 'The covariance and the replicates.', ...
    {'X', X}, {call, next_draw}, {'eva.CriterionValues', 'next'})];
end

function cases = fuzzy_cases
% These are skipped without the Fuzzy Logic Toolbox.
X = {'X', groups_of(90, 2)};
runs = {'exponent', {'NumClusters', 3, 'Exponent', 3}; 'auto', {}; ...
    'mahalanobis', {'NumClusters', 3, 'DistanceMetric', 'mahalanobis'}; ...
    'fmle', {'NumClusters', 3, 'DistanceMetric', 'fmle'}; ...
    'centers', {'NumClusters', 2, 'ClusterCenters', [0 0; 2 2]}};
cases = [];
for run = runs'
    steps = {step({'o'}, 'fcmOptions', run{2}{:}), step({'C', 'U', 'J', 'info'}, 'fcm', '$X', '$o')};
    cases = [cases, new_case(['fcm-' run{1}], 'All outputs.', X, steps, ...
        {'J', 'C', 'U', 'info.ValidityIndex'}, 1e-6)]; %#ok<AGROW>
end
for radius = [15 50]
    cases = [cases, new_case(sprintf('subclust-radius-%d', radius), 'The centres, in order.', X, ...
        {step({'C', 'S'}, 'subclust', '$X', radius / 100)}, {'C', 'S'})]; %#ok<AGROW>
end
end

function cases = kmedoids_cases
X = scatter_of(200, 3);
runs = {'small', X, {'Algorithm', 'small'}; 'large', X, {'Algorithm', 'large'}; ...
    'small-offline', X, {'Algorithm', 'small', 'OnlinePhase', 'off'}; ...
    'clara', X, {'Algorithm', 'clara'}; 'sample', X, {'Start', 'sample'}; ...
    'cluster', X, {'Start', 'cluster'}; 'tied', ratings(60, 2), {'Distance', 'cityblock'}};
cases = [];
for run = runs'
    call = step({'idx', 'C', 'sumd', 'D', 'midx', 'info'}, 'kmedoids', '$X', 4, run{3}{:});
    cases = [cases, new_case(['kmedoids-' run{1}], 'The medoids, and the draws taken.', ...
        {'X', run{2}}, {call, next_draw}, {'midx', 'idx', 'info.iterations', 'next'})]; %#ok<AGROW>
end
end

function cases = graph_cases
X = scatter_of(60, 2);
runs = {'default', X, {}; 'tied', ratings(40, 3), {}; 'auto', X, {'KernelScale', 'auto'}; ...
    'symmetric', X, {'LaplacianNormalization', 'symmetric'}; ...
    'mutual', X, {'KNNGraphType', 'mutual', 'NumNeighbors', 12}; ...
    'isolated', [X; 9 9], {'SimilarityGraph', 'epsilon', 'Radius', 0.4}};
cases = [];
for run = runs'
    call = step({'idx', 'V', 'D'}, 'spectralcluster', '$X', 3, run{3}{:});
    cases = [cases, new_case(['spectralcluster-' run{1}], 'Eigenvalues, and label numbers.', ...
        {'X', run{2}}, {call, next_draw}, {'D', 'idx', 'next'}, 1e-6)]; %#ok<AGROW>
end
cases = [cases, new_case('knnsearch-ties', 'The order of equally near rows.', ...
    {'X', ratings(120, 2)}, {step({'Idx'}, 'knnsearch', '$X', '$X', 'K', 6)}, {'Idx'}), ...
    new_case('dbscan-nan-row', 'A row with NaN.', {'X', [0; 1; NaN; 2; 9]}, ...
    {step({'idx'}, 'dbscan', '$X', 1, 1)}, {'idx'})];
end

function names = all_methods
names = {'single', 'complete', 'average', 'weighted', 'centroid', 'median', 'ward'};
end

function X = scatter_of(n, p)
% Values between 0 and 1, from Lehmer's generator, so that every program gets the same.
X = zeros(n, p);
state = 1000 * n + p;
for k = 1:n * p
    state = mod(48271 * state, 2147483647);
    X(k) = state / 2147483647;
end
end

function X = groups_of(n, p)
X = scatter_of(n, p) + repmat(0.8 * mod(1:n, 3)', 1, p);
end

function X = ratings(n, p)
X = ceil(5 * scatter_of(n, p));
end

%% Running a case

function c = new_case(id, pins, inputs, steps, results, rtol)
% inputs holds names and values in turn. results names the variables to store.
if nargin < 6
    rtol = 1e-9;
end
c = struct('id', id, 'pins', pins, 'inputs', {inputs}, 'steps', [steps{:}], ...
    'results', {results}, 'rtol', rtol);
end

function s = step(out, call, varargin)
s = struct('out', {out}, 'call', call, 'args', {varargin});
end

function s = next_draw
s = step({'next'}, 'rand');
end

function expect = answers(c)
% The steps that are run are the very ones that are written.
known = struct(c.inputs{:});
printed = '';
rng('default');
for s = c.steps
    args = s.args;
    for k = find(cellfun(@(arg) ischar(arg) && arg(1) == '$', args))
        args{k} = known.(args{k}(2:end));
    end
    out = cell(size(s.out));
    printed = [printed, evalc('[out{:}] = feval(s.call, args{:});')]; %#ok<AGROW>
    for k = 1:numel(out)
        known.(s.out{k}) = out{k};
    end
end
known.display = struct('final', lines_of(printed, 3), 'iter', lines_of(printed, 4));
expect = cell(size(c.results));
for k = 1:numel(expect)
    [name, field] = strtok(c.results{k}, '.');
    value = known.(name);
    if ~isempty(field)
        value = value.(field(2:end));
    end
    if isempty(value)
        error('matclust:NoResult', '%s is empty.', c.results{k});
    end
    expect{k} = object({'var', json(c.results{k}), 'value', json(value), ...
        'rtol', sprintf('%g', c.rtol), 'atol', sprintf('%g', c.rtol / 1000)});
end
end

function rows = lines_of(text, count)
% The printed lines that hold this many numbers. The words differ with MATLAB's language.
rows = zeros(0, count);
for line = regexp(text, '[^\n]+', 'match')
    numbers = str2double(regexp(line{1}, '\d+(\.\d+)?(e[-+]\d+)?', 'match'));
    if numel(numbers) == count
        rows(end + 1, :) = numbers; %#ok<AGROW>
    end
end
end

%% Writing a case. jsonencode would write NaN and Inf alike, and may drop last digits.

function write_case(path, c, source, expect)
inputs = c.inputs;
inputs(2:2:end) = cellfun(@json, inputs(2:2:end), 'UniformOutput', false);
steps = arrayfun(@(s) object({'out', json(s.out), 'call', json(s.call), 'args', json(s.args)}), ...
    c.steps, 'UniformOutput', false);
text = object({'id', json(c.id), 'source', source, 'pins', json(c.pins), ...
    'inputs', object(inputs), 'steps', list(steps), 'expect', list(expect)});
file = fopen(path, 'w', 'native', 'UTF-8');
if file < 0
    error('matclust:CannotWrite', 'Cannot write %s.', path);
end
fprintf(file, '%s\n', text);
fclose(file);
end

function text = json(value)
if ischar(value)
    text = ['"' strrep(strrep(value, '\', '\\'), '"', '\"') '"'];
elseif iscell(value)
    text = list(cellfun(@json, value, 'UniformOutput', false));
elseif size(value, 1) > 1
    text = list(cellfun(@(row) ['[' numbers_of(row) ']'], num2cell(value, 2)', 'UniformOutput', false));
elseif isscalar(value)
    text = numbers_of(value);
else
    text = ['[' numbers_of(value) ']'];
end
end

function text = numbers_of(row)
text = sprintf('%.17g, ', double(row));
text = regexprep(text(1:end - 2), {'-?NaN|NA', '(-?Inf)'}, {'null', '"$1"'});
end

function text = list(items)
text = ['[' strjoin(items, ', ') ']'];
end

function text = object(pairs)
% pairs holds names and their JSON in turn.
members = cellfun(@(name, value) [json(name) ': ' value], pairs(1:2:end), pairs(2:2:end), ...
    'UniformOutput', false);
text = ['{' strjoin(members, ', ') '}'];
end
