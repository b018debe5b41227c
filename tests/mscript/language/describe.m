function describe(x)
% Prints a value's class, size and contents, in the same way in Octave and in matclust.
fprintf('%s', class(x));
fprintf(' %d', size(x));
if iscell(x)
    fprintf(' {');
    for k = 1:numel(x), describe(x{k}); end
    fprintf('}');
elseif isstruct(x)
    names = fieldnames(x);
    fprintf(' <');
    for n = 1:numel(names)
        fprintf('%s=', names{n});
        for k = 1:numel(x), describe(x(k).(names{n})); end
    end
    fprintf('>');
elseif ~isempty(x)
    y = double(x(:));
    digits = 11 - 6 * isa(x, 'single');
    for k = 1:numel(y)
        fprintf(' %.*g', digits, real(y(k)) + 0);
        if imag(y(k)) ~= 0 && ~(abs(imag(y(k))) < 1e-14), fprintf('%+.*gi', digits, imag(y(k))); end
    end
end
fprintf('; ');
end
