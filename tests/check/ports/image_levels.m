[c, r] = meshgrid(1:12, 1:9);
I = 40 + 150 * ((c - 6) .^ 2 + (r - 5) .^ 2 < 12) + 3 * c + mod(7 * r, 5);
pixels = I(:);
levels = [min(pixels); max(pixels)];
for it = 1:5
    [~, label] = min(abs(pixels - levels'), [], 2);
    levels = accumarray(label, pixels, [], @mean);
end
seg = reshape(label, size(I));
Q = levels(seg);
mse = mean((Q(:) - I(:)) .^ 2);
psnr = 10 * log10(255 ^ 2 / mse);
fprintf('Levels %.2f and %.2f; PSNR %.2f dB\n', levels, psnr);
subplot(1, 2, 1); imagesc(I); subplot(1, 2, 2); imagesc(Q);
